// The most basic suites, which run one GEMM per case.

#include <cmath>

#include "conformance/gemm/fixtures.h"
#include "conformance/gemm/single_problems.h"

namespace gpuvet::conformance {
namespace {

// A fixture's name is the first part of its cases' ids.
using types = TypeFixture;

// Every library that has a type accepts this problem.
TEST_P(types, aligned) {
  run_tests({{aligned_problem(GetParam().dtype)}});
}

GPUVET_FOR_EACH_TYPE(types);

/// Turns each scalar other than 0, 1 and -1 into a fraction that needs every bit of the type, to
/// expose a library that rounds its scalars.
GemmProblem with_fractional_scalars(GemmProblem problem) {
  for (double* scalar : {&problem.alpha, &problem.beta}) {
    *scalar /= std::abs(*scalar) > 1 ? 7 : 1;
  }
  return problem;
}

using gemm = ProblemFixture;
using batched = ProblemFixture;

TEST_P(gemm, exact) {
  run_tests({{GetParam().problem}});
}

TEST_P(gemm, bounded) {
  run_tests({{with_fractional_scalars(GetParam().problem), Values::reals}});
}

TEST_P(batched, exact) {
  run_tests({{GetParam().problem}});
}

TEST_P(batched, bounded) {
  run_tests({{with_fractional_scalars(GetParam().problem), Values::reals}});
}

INSTANTIATE_TEST_SUITE_P(, gemm,
                         testing::ValuesIn(gemm_cases(session.worker->config().conformance_tier())),
                         case_name);
INSTANTIATE_TEST_SUITE_P(
    , batched, testing::ValuesIn(batched_cases(session.worker->config().conformance_tier())),
    case_name);

}  // namespace
}  // namespace gpuvet::conformance
