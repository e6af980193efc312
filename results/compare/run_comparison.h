#pragma once

#include <string>
#include <vector>

#include "results/compare/speed_change.h"

namespace gpuvet {

/// Why a new timing was not compared with an old one.
enum class UnpairedReason {
  absent,  // The old run did not time that id.
  work,    // The work, timer, math mode or cache mode differs.
  method,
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
};

/// Throws UsageError if one is simulated and the other is not.
void reject_simulated_with_real(const Result& before, const Result& after);

/// Throws UsageError if only one side is simulated.
RunComparison compare_runs(const RunOfResult& before, const RunOfResult& after,
                           const ComparisonOptions& options);

}  // namespace gpuvet
