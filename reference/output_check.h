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

/// Checks every element of one group's output. This takes O(n²) time with Values::one_product, and
/// with integer inputs unless there is an activation.
OutputCheckResult check_output(const GemmProblem& problem, const GemmInputs& inputs,
                               ArrayView output, std::uint64_t seed);

/// The host memory that check_output() needs in addition to the operands.
double bytes_to_check(const GemmProblem& problem, Values values, bool inexact_sums);

/// Checks that the padding and guard zones in `output` have the same bits as in `before`.
Defect check_padding(const GemmProblem& problem, ArrayView before, ArrayView output);

}  // namespace gpuvet
