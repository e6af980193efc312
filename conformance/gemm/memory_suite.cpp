// Operands that touch the edge of their buffer. On a host a guard page lies there, so even a read
// whose value is never used is seen. Every other suite checks for stray writes too.

#include "conformance/gemm/trial_suite.h"

namespace gpuvet::conformance {
namespace {

class EdgeSuite : public TrialSuite {
 protected:
  void expect_within_buffers(Placement placement, std::int64_t largest_dense) {
    for (std::int64_t m = 1; m <= largest_dense; ++m) {
      for (std::int64_t n = 1; n <= largest_dense; ++n) {
        for (const GemmProblem& form : list_.forms()) {
          list_.add(form, {m, n, list_.between(1, largest_dense)}, Style::plain).problem.beta =
              list_.one_of({0, 1, 2});
        }
      }
    }
    for (const std::int64_t size : edge_sizes(24, 512)) {
      for (int axis = 0; axis < 3; ++axis) {
        const Shape shape{list_.between(1, 36), list_.between(1, 36), list_.between(1, 36)};
        list_.add(list_.next_form(), with_size(shape, axis, size), list_.next_style());
      }
    }
    for (const GemmProblem& form : list_.forms()) {
      list_.add(form, {7, 5, 3}, Style::plain, 3);
      list_.add(form, {131, 133, 135}, Style::plain).problem.beta = 1;
    }
    list_.add(list_.next_form(), {263, 261, 259}, Style::plain);
    for (Trial& trial : list_.trials()) {
      trial.placement = placement;
    }
    expect_listed();
  }
};

using memory = EdgeSuite;

TEST_P(memory, after_the_end) {
  expect_within_buffers(Placement::at_end, 18);
}

TEST_P(memory, before_the_start) {
  expect_within_buffers(Placement::at_start, 9);
}

GPUVET_FOR_EACH_TYPE(memory);

}  // namespace
}  // namespace gpuvet::conformance
