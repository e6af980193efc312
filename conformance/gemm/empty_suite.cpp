// GEMMs in which m, n, k or the batch is 0. They run after the other sweeps because libraries have
// crashed on k = 0, and the supervisor gives up on a target that keeps crashing.

#include "conformance/gemm/fixtures.h"
#include "conformance/gemm/single_problems.h"

namespace gpuvet::conformance {
namespace {

using empty = ProblemFixture;

TEST_P(empty, exact) {
  run_tests({{GetParam().problem}});
}

INSTANTIATE_TEST_SUITE_P(, empty, testing::ValuesIn(empty_cases()), case_name);

using empty_types = ListFixture;

TEST_P(empty_types, exact) {
  for (const Shape shape : {Shape{0, 5, 3}, {7, 0, 3}, {1, 1, 0}, {7, 5, 0}, {130, 129, 0}}) {
    for (const double beta : {0, 1, -1, 2}) {
      for (const std::int64_t batch : {0, 3}) {
        list_.add(list_.next_variant(), shape, Preset::plain, batch).problem.beta = beta;
        list_.add(list_.next_variant(), shape, Preset::random, batch).problem.beta = beta;
      }
    }
  }
  for (const auto& [shape, batch] :
       {std::pair{Shape{70'001, 1, 0}, 0}, {{1, 70'001, 0}, 0}, {{1, 1, 0}, 70'001}}) {
    list_.add(list_.variants()[0], shape, Preset::scaled, batch);
  }
  run_list();
}

GPUVET_FOR_EACH_TYPE(empty_types);

}  // namespace
}  // namespace gpuvet::conformance
