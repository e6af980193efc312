#pragma once

#include <set>
#include <string>
#include <vector>

#include "results/compare/speed_change.h"
#include "results/workload/total_change.h"

namespace gpuvet {

/// Why a new timing was not compared with an old one.
enum class UnpairedReason {
  absent,  // The old run did not time that id.
  work,    // The work, timer, math mode or cache mode differs.
  method,
};

/// Where, when and how one side was measured. What is unknown is empty.
struct ComparedSide {
  std::string label;
  std::string host;
  std::string date;  // In ISO 8601.
  std::string device;
  std::string uuid;
  std::string software;
  std::string gpuvet_version;
  std::vector<std::string> conditions;  // From describe_conditions().
};

struct RunComparison {
  std::string label;
  std::string against;  // Such as "the result of 2026-01-31 14:05 UTC".
  std::vector<std::string> stack_changes;
  std::vector<std::string> cautions;  // Why the two may not be comparable.
  std::size_t common_cases = 0;
  std::vector<CaseResult> newly_failing;  // Includes cases that passed and are now advisory.
  std::vector<CaseResult> no_longer_run;  // Includes cases that now run fewer problems.
  std::vector<CaseResult> newly_passing;
  std::vector<SpeedChange> speeds;
  std::vector<UnpairedReason> unpaired;  // One for each new timing that is not among `speeds`.
  std::vector<TotalChange> totals;       // One for each part of the new result's workload.
  ComparedSide before;
  ComparedSide after;
  bool is_interleaved = false;

  /// Everything that a gate judges: the totals, and then `speeds`.
  std::vector<SpeedChange> totals_and_speeds() const;
};

/// The ids of the timings whose change matches, and of every row of each total whose change does. A
/// total gains only from rounds that time all its rows.
std::set<std::string> timings_behind(const RunComparison& changes,
                                     const std::function<bool(const SpeedChange&)>& matches);

/// Throws UsageError if one is simulated and the other is not.
void reject_simulated_with_real(const Result& before, const Result& after);

/// Throws UsageError if only one side is simulated.
RunComparison compare_runs(const RunOfResult& before, const RunOfResult& after,
                           const ComparisonOptions& options);

}  // namespace gpuvet
