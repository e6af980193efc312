#pragma once

#include "reference/wrong_elements.h"

namespace gpuvet {

/// Compares `output` with each expectation, and describes the elements that are out of tolerance.
Defect check_elements(const GemmProblem& problem, const std::vector<Expectation>& expectations,
                      ArrayView output);

struct OutputCheckResult {
  Defect defect;
  /// For Values::one_product: the number of leading bits that are correct in every element.
  int effective_bits = 0;
};

/// Checks every element. This takes O(n²) time with integer inputs or Values::one_product.
OutputCheckResult check_output(const GemmProblem& problem, const GemmInputs& inputs,
                               ArrayView output, std::uint64_t seed);

/// Checks that the padding and guard zones in `output` have the same bits as in `before`.
Defect check_padding(const GemmProblem& problem, ArrayView before, ArrayView output);

}  // namespace gpuvet
