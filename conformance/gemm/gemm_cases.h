#pragma once

#include <vector>

#include "conformance/harness/harness.h"

namespace gpuvet::conformance {

struct GemmCase : Named {
  GemmProblem problem;  // With whole-number scalars, so that small integers give an exact answer.
};

/// A suite with one problem to a case.
class ForEachProblem : public testing::TestWithParam<GemmCase> {
 protected:
  void SetUp() override { label_case(GetParam().problem.dtype); }
};

/// Every type, layout and pair of transposes, with no shape yet.
std::vector<GemmProblem> all_forms();

std::vector<GemmCase> gemm_cases(Tier tier);
std::vector<GemmCase> batched_cases(Tier tier);
std::vector<GemmCase> empty_cases();

/// Makes each scalar but 0, 1 and -1 a fraction that needs every bit of the type, which shows a
/// library that rounds its scalars.
GemmProblem with_fractional_scalars(GemmProblem problem);

}  // namespace gpuvet::conformance
