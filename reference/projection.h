#pragma once

#include "reference/expectation.h"

namespace gpuvet {

/// Finds the matrices, rows and columns in which the output is not exactly alpha A B + beta C, in
/// O(n²) time. This is Freivalds' algorithm: both sides are multiplied by a random vector, modulo
/// 2^64. Its elements are odd, so a single wrong element in a row or column is never missed.
/// Precondition: the inputs and scalars are integers.
Selection find_inexact_rows_and_columns(const GemmProblem& problem, const GemmInputs& inputs,
                                        ArrayView output, std::uint64_t seed);

}  // namespace gpuvet
