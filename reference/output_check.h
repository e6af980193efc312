#pragma once

#include "reference/wrong_elements.h"

namespace gpuvet {

Defect check_elements(const GemmProblem& problem, const std::vector<Expectation>& expectations,
                      ArrayView output);

struct OutputVerdict {
  Defect defect;
  /// For Values::one_product: the leading bits that are right in every element.
  int effective_bits = 0;
};

/// Checks every element. With integers or one product, that costs O(n²) however large it is.
OutputVerdict check_output(const GemmProblem& problem, const GemmInputs& inputs, ArrayView output,
                           std::uint64_t seed);

/// All of `output` that is not an element of C must keep the bits that it had in `before`.
Defect check_padding(const GemmProblem& problem, ArrayView before, ArrayView output);

}  // namespace gpuvet
