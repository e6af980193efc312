#pragma once

#include <string>
#include <vector>

#include "results/run_comparison.h"
#include "results/verdict.h"

namespace gpuvet {

struct Comparison {
  double threshold_percent = default_threshold_percent;
  bool simulated = false;
  std::vector<RunComparison> runs;
  std::vector<std::string> lost_runs;  // In the old result, and should have been in the new one.
  std::vector<std::string> notes;
  std::string incomplete;  // Why either side did not finish; empty if both did.
};

/// Compares each new run with its likest old one; of equals, the first.
/// Throws UsageError if one side is simulated and the other is not.
Comparison compare(const std::vector<Result>& old_results, const Result& new_result,
                   double threshold_percent);

/// Whether any case or measurement is on both sides.
bool has_common_ground(const Comparison& comparison);

enum class Strictness { lenient, inconclusive_fails };

Verdict verdict_of(const Comparison& comparison, Strictness strictness = Strictness::lenient);

/// The graver of the two, with both reasons if both are bad.
Verdict combine(const Verdict& first, const Verdict& second);

}  // namespace gpuvet
