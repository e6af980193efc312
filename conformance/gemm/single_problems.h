#pragma once

// The problem lists of the suites that run one f32 or f64 problem per case.

#include <vector>

#include "conformance/harness/harness.h"

namespace gpuvet::conformance {

struct GemmCase : Named {
  GemmProblem problem;  // Has integer alpha and beta, so integer inputs give an exact answer.
};

class ProblemFixture : public testing::TestWithParam<GemmCase> {
 protected:
  void SetUp() override { label_case(GetParam().problem.dtype); }
};

/// Each combination of f32 or f64, layout and transposes. The shapes are unset.
std::vector<GemmProblem> all_variants();

std::vector<GemmCase> gemm_cases(Tier tier);
std::vector<GemmCase> batched_cases(Tier tier);
std::vector<GemmCase> empty_cases();

}  // namespace gpuvet::conformance
