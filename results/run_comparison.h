#pragma once

#include <string>
#include <vector>

#include "results/speed_change.h"

namespace gpuvet {

struct RunComparison {
  std::string label;
  std::string against;  // Such as "the result of 2026-01-31 14:05 UTC".
  std::vector<std::string> stack_changes;
  std::vector<std::string> cautions;  // Why the two may not be comparable.
  std::size_t common_cases = 0;
  std::vector<CaseResult> newly_failing;
  std::vector<CaseResult> no_longer_run;
  std::vector<CaseResult> newly_passing;
  std::vector<SpeedChange> speeds;
  std::size_t unlike_methods = 0;   // Timings left out because the two were measured differently.
  std::size_t unlike_hardware = 0;  // Timings from two GPUs that share only their name.
  std::size_t cut_short = 0;        // Inconclusive timings that --time-limit left too few rounds.
};

struct Judging {
  double threshold_percent = default_threshold_percent;
  double case_error_rate = overall_error_rate;
  bool interleaved = false;  // Each round of one run took turns with that round of the other.
};

/// Throws UsageError if one is simulated and the other is not.
void require_same_world(const Result& before, const Result& after);

/// Throws the same.
RunComparison compare_runs(const RunOfResult& before, const RunOfResult& after,
                           const Judging& judging);

}  // namespace gpuvet
