// These suites run last, because libraries have trapped on k = 0, and a stack that keeps dying is
// given up on.

#include "conformance/gemm/gemm_cases.h"
#include "conformance/gemm/trial_suite.h"

namespace gpuvet::conformance {
namespace {

using empty = ForEachProblem;

TEST_P(empty, exact) {
  expect_trials({{GetParam().problem}});
}

INSTANTIATE_TEST_SUITE_P(, empty, testing::ValuesIn(empty_cases()), case_name);

using empty_types = TrialSuite;

TEST_P(empty_types, exact) {
  for (const Shape shape : {Shape{0, 5, 3}, {7, 0, 3}, {1, 1, 0}, {7, 5, 0}, {130, 129, 0}}) {
    for (const double beta : {0, 1, -1, 2}) {
      for (const std::int64_t batch : {0, 3}) {
        list_.add(list_.next_form(), shape, Style::plain, batch).problem.beta = beta;
        list_.add(list_.next_form(), shape, Style::varied, batch).problem.beta = beta;
      }
    }
  }
  for (const auto& [shape, batch] :
       {std::pair{Shape{70'001, 1, 0}, 0}, {{1, 70'001, 0}, 0}, {{1, 1, 0}, 70'001}}) {
    list_.add(list_.forms()[0], shape, Style::scaled, batch);
  }
  expect_listed();
}

GPUVET_FOR_EACH_TYPE(empty_types);

}  // namespace
}  // namespace gpuvet::conformance
