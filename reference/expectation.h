#pragma once

#include <vector>

#include "reference/inputs.h"

namespace gpuvet {

/// What one element of C must be.
struct Expectation {
  std::int64_t member = 0;
  std::int64_t row = 0;
  std::int64_t column = 0;
  long double value = 0;
  double tolerance = 0;
};

using Indices = std::vector<std::int64_t>;

/// The crossings of some rows and columns, in some batch members.
struct Selection {
  Indices members;
  Indices rows;
  Indices columns;
};

std::vector<Expectation> expect(const GemmProblem& problem, const GemmInputs& inputs,
                                const Selection& selection);

/// Every element, by Eigen in higher precision. Costs as much as the GEMM.
std::vector<Expectation> expect_all(const GemmProblem& problem, const GemmInputs& inputs);

}  // namespace gpuvet
