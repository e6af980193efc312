#pragma once

// A folder of results, boiled down to what a history needs.

#include <deque>

#include "core/os/files.h"
#include "results/compare/speed_change.h"
#include "results/compare/stack_changes.h"

namespace gpuvet {

/// All the runs of one sweep of one target on one model of device.
struct Series {
  /// One run.
  struct Point {
    std::string date;
    std::size_t stack = 0;  // An index of `stacks`.
    MachineNoise machine_noise;
    // These two go by the index of a name, and may end early.
    std::vector<LogSummary> timings;  // With a count of 0 where there is no trustworthy time.
    std::vector<Outcome> outcomes;
  };
  struct Software {
    StackFacts facts;
    std::string versions;
  };

  std::string title;
  bool is_simulated = false;
  std::vector<Point> points;  // The oldest first.
  std::deque<Software> stacks;
  std::vector<std::string> timing_names;
  std::vector<std::string> case_names;
};

/// Each device of each host has series of its own.
std::vector<Series> series_by_card(const std::vector<Result>& results);

struct Archive {
  std::vector<Series> series;
  std::vector<std::string> unread;  // Why, for each file that is not a usable result.
};

/// Reads every .json file below the folder. Throws UsageError if it is no folder.
Archive read_archive(const fs::path& folder);

}  // namespace gpuvet
