#pragma once

// Who is in a report.

#include <set>

#include "results/result.h"

namespace gpuvet {

struct ReportedFinding {
  std::size_t number = 0;  // From 1, over the whole report.
  std::string headline;
  std::string evidence;
  bool is_known = false;
  std::set<std::string> dtypes;        // Of its cases; an empty name for those that have none.
  std::set<std::string> disqualifies;  // Some of those.
};

/// One target with one stack on one device, from however many results.
struct Contender {
  /// The runs as one, with the latest of each timing, and any failure of each case. Its label is
  /// unique in the report.
  Run run;
  std::vector<RunOfResult> sources;  // Those with timings come first, the oldest first.
  std::vector<ReportedFinding> findings;

  const std::string& name() const { return run.label; }
  const Result& result() const { return *sources.front().result; }
  bool is_simulated() const { return run.rig.stack.simulated; }
  /// Null if none does.
  const ReportedFinding* finding_that_disqualifies(const std::string& dtype) const;
};

struct Lineup {
  std::vector<Contender> contenders;
  std::size_t superseded = 0;  // Earlier stacks that gave way, so that the plots stay legible.
};

/// The results must outlive it.
Lineup line_up(const std::vector<Result>& results);

/// Such as "bf16"; empty if the case is of no one type.
std::string dtype_of_case(const std::string& id);

/// By a contender's name, its label in a result, or its target. Throws UsageError unless that is
/// just one.
std::size_t find_contender(const std::vector<Contender>& contenders, const std::string& word);

}  // namespace gpuvet
