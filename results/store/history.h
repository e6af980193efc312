#pragma once

#include <deque>

#include "core/os/files.h"
#include "results/compare/speed_change.h"
#include "results/compare/stack_changes.h"
#include "results/store/health_history.h"

namespace gpuvet {

/// All the runs of one sweep of one target on one model of device.
struct Series {
  /// One run.
  struct Point {
    std::string date;
    std::size_t stack = 0;  // An index of `stacks`.
    MachineNoise machine_noise;
    // Indexed like timing_names and case_names. Either may be shorter than its list of names.
    std::vector<LogSummary> timings;  // The count is 0 where there is no usable time.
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

/// A separate series for each device of each host.
std::vector<Series> series_by_card(const std::vector<Result>& results);

struct Archive {
  std::vector<Series> series;
  std::vector<std::string> unread;  // An error message for each file that could not be read.
  HealthHistory health;
};

/// Reads every .json file below `folder`. Throws UsageError if that is not a folder.
Archive read_archive(const fs::path& folder);

/// A point in a series at which a timing or an outcome changed.
struct Step {
  std::string date;
  std::string versions;
  std::vector<std::string> stack_changes;  // Empty if the stack is that of the point before.
  std::vector<SpeedChange> speeds;
  /// Timings that passed the threshold through several small changes, relative to their last step.
  std::vector<SpeedChange> gradual;
  std::vector<CaseResult> newly_failing;
  std::vector<CaseResult> newly_passing;
};

/// All the runs of one stack in a series.
struct Version {
  std::string software;
  std::string first_date;
  StackFacts facts;
  std::size_t runs = 0;
  std::size_t failing_cases = 0;  // In its latest run.
  /// Indexed like History::timing_names. In nanoseconds: the geometric mean of the runs.
  std::vector<std::optional<double>> times;
};

struct History {
  std::string title;
  std::size_t runs = 0;
  std::vector<Version> versions;  // In the order of their first runs.
  std::vector<Step> steps;
  std::vector<std::string> timing_names;
  bool is_simulated = false;
};

/// The running time is proportional to the number of points times the number of cases.
History find_steps(const Series& series, double threshold_percent);

}  // namespace gpuvet
