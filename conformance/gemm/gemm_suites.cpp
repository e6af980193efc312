#include "conformance/gemm/gemm_cases.h"
#include "conformance/gemm/trial_cases.h"

namespace gpuvet::conformance {
namespace {

class GemmFixture : public ForEachProblem {
 protected:
  static void expect_exact() { expect_trials({{GetParam().problem}}); }
  static void expect_within_bound() {
    expect_trials({{with_fractional_scalars(GetParam().problem), Values::reals}});
  }
};

// A fixture's name starts its cases' ids.
using gemm = GemmFixture;
using batched = GemmFixture;

TEST_P(gemm, exact) {
  expect_exact();
}

TEST_P(gemm, bounded) {
  expect_within_bound();
}

TEST_P(batched, exact) {
  expect_exact();
}

TEST_P(batched, bounded) {
  expect_within_bound();
}

INSTANTIATE_TEST_SUITE_P(, gemm,
                         testing::ValuesIn(gemm_cases(subject.worker->config().conformance_tier())),
                         case_name);
INSTANTIATE_TEST_SUITE_P(
    , batched, testing::ValuesIn(batched_cases(subject.worker->config().conformance_tier())),
    case_name);

}  // namespace
}  // namespace gpuvet::conformance
