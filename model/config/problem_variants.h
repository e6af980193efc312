#pragma once

// What --dtype and --layout do to a problem. A worker times the variants, and `gpuvet` works them
// out again to give each the count of its workload row.

#include <optional>

#include "model/config/gemm_choice.h"

namespace gpuvet {

/// One combination of --dtype and --layout. The problem keeps whatever is absent.
struct Variation {
  std::optional<DType> dtype;
  std::optional<Arrangement> arrangement;
};

/// Such as "f32 col_TN". Empty for the variation that changes nothing.
std::string to_string(const Variation& variation);

/// Every combination, grouped by type. There is always at least one.
std::vector<Variation> variations_of(const std::vector<DType>& dtypes,
                                     const std::vector<Arrangement>& arrangements);

/// Throws UsageError if the problem cannot take the type.
GemmProblem variant_of(const GemmProblem& problem, const Variation& variation);

/// Returns nullopt if the problem cannot take the type.
std::optional<GemmProblem> variant_if_valid(const GemmProblem& problem, const Variation& variation);

/// Each valid variant of each problem, without duplicates, in the order of the variations.
std::vector<GemmProblem> valid_variants_of(const std::vector<GemmProblem>& problems,
                                           const std::vector<Variation>& variations);

/// The same, but throws UsageError if a problem has none.
std::vector<GemmProblem> variants_of(const std::vector<GemmProblem>& problems,
                                     const std::vector<Variation>& variations);

}  // namespace gpuvet
