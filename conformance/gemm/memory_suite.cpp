// Operands that touch the edge of their buffer. On a CPU a guard page lies there, which catches
// even a read whose value is unused. Stray writes are checked in every GEMM suite.

#include "conformance/gemm/fixtures.h"

namespace gpuvet::conformance {
namespace {

class BufferEdgeFixture : public ListFixture {
 protected:
  void expect_within_buffers(Placement placement, std::int64_t largest_dense) {
    for (std::int64_t m = 1; m <= largest_dense; ++m) {
      for (std::int64_t n = 1; n <= largest_dense; ++n) {
        for (const GemmProblem& variant : list_.variants()) {
          list_.add(variant, {m, n, list_.between(1, largest_dense)}, Preset::plain).problem.beta =
              list_.one_of({0, 1, 2});
        }
      }
    }
    for (const std::int64_t size : edge_sizes(24, 512)) {
      for (int axis = 0; axis < 3; ++axis) {
        const Shape shape = list_.shape_between(1, 36);
        list_.add(list_.next_variant(), with_size(shape, axis, size), list_.next_preset());
      }
    }
    for (const GemmProblem& variant : list_.variants()) {
      list_.add(variant, {7, 5, 3}, Preset::plain, 3);
      list_.add(variant, {131, 133, 135}, Preset::plain).problem.beta = 1;
    }
    list_.add(list_.next_variant(), {263, 261, 259}, Preset::plain);
    for (GemmTestCase& test : list_.tests()) {
      test.placement = placement;
    }
    run_list();
  }
};

using memory = BufferEdgeFixture;

TEST_P(memory, after_the_end) {
  expect_within_buffers(Placement::at_end, 18);
}

TEST_P(memory, before_the_start) {
  expect_within_buffers(Placement::at_start, 9);
}

GPUVET_FOR_EACH_TYPE(memory);

}  // namespace
}  // namespace gpuvet::conformance
