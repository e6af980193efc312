#pragma once

#include <map>

#include "results/compare/run_comparison.h"

namespace gpuvet {

/// What a result is compared with, which says how much the comparison must show.
enum class Reference {
  default_store,  // Nobody asked for a gate, so only what is shown to be worse counts.
  overlap,        // A large slowdown must be ruled out for the timings that both sides have.
  result,         // Likewise, and the old side must have every timing of the new one.
  named_store,    // Likewise, and a timing that it lacks is a missing baseline.
};

struct GatePolicy {
  double threshold_percent = default_threshold_percent;
  Reference reference = Reference::result;
  bool strict = false;  // An inconclusive timing is a regression.
};

/// A run's library, timed in turns with that of its baseline on today's driver.
struct LibraryComparison {
  RunComparison live;
  /// The stored ratios over the live ones: what the driver and the hardware changed.
  std::vector<SpeedChange> remainder;
};

struct Comparison {
  GatePolicy policy;
  bool simulated = false;
  std::vector<RunComparison> runs;
  std::vector<LibraryComparison> libraries;
  /// By label, the number of timings of each new run that has no old one.
  std::map<std::string, std::size_t> unpaired_runs;
  std::vector<std::string> lost_runs;  // In the old result, and should have been in the new one.
  std::vector<std::string> notes;
  std::string store;       // Its path, if the old side is one.
  std::string incomplete;  // Why the old side did not finish; empty if it did.
};

/// Shares the error rate among the result's timings.
ComparisonOptions judging_for(const Result& result, double threshold_percent);

/// Compares each new run with the old one at its place in `pairs`, which may be null pointers.
/// Looks for lost devices in `old_results`. Throws UsageError if one side is simulated and the
/// other is not.
Comparison compare_pairs(const std::vector<RunOfResult>& pairs,
                         const std::vector<const Result*>& old_results, const Result& new_result,
                         const GatePolicy& policy);

/// The same with each new run's likest old one; of equals, the first.
Comparison compare(const std::vector<Result>& old_results, const Result& new_result,
                   const GatePolicy& policy);

/// Compares the latest run of each library and device with the run before it. Returns nullopt if
/// there is nothing to compare.
std::optional<Comparison> compare_with_earlier(const std::vector<Result>& results);

/// Separates a stored comparison into what the library changed and what all else did.
LibraryComparison separate_library(const RunComparison& stored, RunComparison live,
                                   double threshold_percent);

}  // namespace gpuvet
