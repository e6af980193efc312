#pragma once

#include "reference/expectation.h"

namespace gpuvet {

/// True if the sums of products are exact, and no activation hides them.
bool can_project(const GemmProblem& problem, Values values);

/// True if the projection must first undo the scaling and the bias, in a copy of the output.
bool recovers_sums(const GemmProblem& problem, Values values, bool inexact_sums = false);

/// Finds, in O(n²) time, the matrices, rows and columns that may hold a wrong element. All other
/// elements are right. This is Freivalds' algorithm: both sides of an equation between integers are
/// multiplied by a random vector, modulo 2^64. Its elements are odd, so a single wrong element in a
/// row or column is never missed.
/// Precondition: can_project(problem, inputs.values).
Selection find_inexact_rows_and_columns(const GemmProblem& problem, const GemmInputs& inputs,
                                        ArrayView output, std::uint64_t seed);

}  // namespace gpuvet
