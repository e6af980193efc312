// All that a call has besides its sizes: scalars, spellings, alignment, and distances in memory.

#include "conformance/gemm/trial_suite.h"

namespace gpuvet::conformance {
namespace {

/// A library has other code for single elements, vectors, small matrices and large ones.
constexpr std::array<Shape, 6> shape_of_each_kind{
    {{1, 1, 1}, {3, 2, 5}, {40, 1, 31}, {1, 40, 31}, {16, 32, 8}, {35, 33, 37}}};
constexpr Shape blocked_shape{160, 136, 144};

using operands = TrialSuite;

TEST_P(operands, scalars) {
  for (const double alpha : {1, -1, 2, -3, 0}) {
    for (const double beta : {0, 1, -1, 2, -3}) {
      const auto add = [&](const GemmProblem& form, Shape shape, std::int64_t batch) {
        GemmProblem& problem = list_.add(form, shape, Style::plain, batch).problem;
        problem.alpha = alpha;
        problem.beta = beta;
      };
      for (const Shape shape : shape_of_each_kind) {
        for (const GemmProblem& form : list_.forms()) {
          add(form, shape, 0);
        }
        add(list_.next_form(), shape, 2);
      }
      add(list_.next_form(), blocked_shape, 0);
      // Scaling C is a kernel of its own, with a grid of its own.
      if ((alpha == 0 && beta != -1) || (alpha == 1 && beta == 1)) {
        add(list_.forms()[0], {70'001, 1, 1}, 0);
        add(list_.forms()[0], {1, 70'001, 1}, 0);
      }
    }
  }
  expect_listed();
}

// The reference BLAS returns or scales C before it looks at A and B, which need not be set.
TEST_P(operands, alpha_zero) {
  for (const double beta : {0, 1, 2}) {
    for (const GemmProblem& form : list_.forms()) {
      for (const Shape shape : shape_of_each_kind) {
        list_.add(form, shape, Style::plain).problem.beta = beta;
      }
      list_.add(form, blocked_shape, Style::plain).problem.beta = beta;
      list_.add(form, {9, 5, 13}, Style::plain, 3).problem.beta = beta;
    }
  }
  for (Trial& trial : list_.trials()) {
    trial.problem.alpha = 0;
    trial.values = Values::unread;
  }
  expect_listed();
}

TEST_P(operands, spellings) {
  for (const auto& [a, a_name] : names_of(Transpose{})) {
    for (const auto& [b, b_name] : names_of(Transpose{})) {
      for (const Layout layout : {Layout::column_major, Layout::row_major}) {
        for (const bool alternate : {false, true}) {
          const GemmProblem form{list_.dtype(), layout, a, b, {}, 1, false, 1, 0, {}, {}, {},
                                 alternate};
          list_.add(form, {7, 5, 3}, Style::plain);
          list_.add(form, {20, 20, 20}, Style::scaled, alternate ? 0 : 2);
        }
      }
    }
  }
  expect_listed();
}

TEST_P(operands, alignment) {
  using enum Placement;
  for (const GemmProblem& form : list_.forms()) {
    for (const Placement placement : {unaligned, a_unaligned, b_unaligned, c_unaligned}) {
      for (const Shape shape : {Shape{16, 16, 16}, {33, 17, 9}, {64, 64, 64}}) {
        list_.add(form, shape, list_.one_of({Style::plain, Style::scaled})).placement = placement;
      }
    }
    // Sizes that invite wide loads, with one distance that does not allow them.
    for (const auto storage : {&GemmProblem::a, &GemmProblem::b, &GemmProblem::c}) {
      for (const std::int64_t extra : {1, 2, 4, 8}) {
        GemmProblem& padded = list_.add(form, {32, 32, 32}, Style::scaled).problem;
        (padded.*storage).ld += extra;
        (list_.add(form, {16, 16, 16}, Style::scaled, 3).problem.*storage).batch_stride += extra;
      }
    }
  }
  expect_listed();
}

TEST_P(operands, far_apart) {
  for (const std::int64_t distance :
       {1 << 12, (1 << 15) + 16, (1 << 16) + 16, 1 << 20, (1 << 24) + 16}) {
    for (const auto storage : {&GemmProblem::a, &GemmProblem::b, &GemmProblem::c}) {
      const Shape shape = distance > 1 << 20 ? Shape{2, 2, 2} : Shape{9, 7, 5};
      for (int form = 0; form < 2; ++form) {
        (list_.add(list_.next_form(), shape, Style::scaled).problem.*storage).ld = distance;
      }
      (list_.add(list_.next_form(), shape, Style::scaled, 2).problem.*storage).batch_stride =
          distance;
    }
  }
  expect_listed();
}

TEST_P(operands, shared_input) {
  for (const GemmProblem& form : list_.forms()) {
    for (const Shape shape : {Shape{3, 2, 5}, {35, 33, 37}}) {
      list_.add(form, shape, Style::plain, 3).problem.a.batch_stride = 0;
      list_.add(form, shape, Style::scaled, 5).problem.b.batch_stride = 0;
      GemmProblem& both = list_.add(form, shape, Style::scaled, 2).problem;
      both.a.batch_stride = both.b.batch_stride = 0;
    }
  }
  expect_listed();
}

// A library may skip the work for a line of zeros, and forget to write or scale C there.
TEST_P(operands, zero_lines) {
  for (const GemmProblem& form : list_.forms()) {
    for (const Shape shape : {Shape{7, 5, 9}, {40, 1, 31}, {35, 33, 37}}) {
      list_.add(form, shape, Style::plain);
      list_.add(form, shape, Style::scaled);
    }
    list_.add(form, blocked_shape, list_.next_style());
  }
  for (Trial& trial : list_.trials()) {
    trial.values = Values::zero_lines;
  }
  expect_listed();
}

// A Gram matrix or a square. A library may notice, and compute only one triangle.
TEST_P(operands, same_memory) {
  for (const GemmProblem& form : list_.forms()) {
    for (const Shape shape : {Shape{5, 5, 5}, {32, 32, 32}, {33, 33, 70}, {144, 144, 144}}) {
      list_.add(form, shape, Style::plain).placement = Placement::shared;
    }
    list_.add(form, {48, 48, 48}, Style::scaled, 2).placement = Placement::shared;
  }
  std::erase_if(list_.trials(), [](const Trial& trial) { return !objection_to(trial).empty(); });
  expect_listed();
}

GPUVET_FOR_EACH_TYPE(operands);

}  // namespace
}  // namespace gpuvet::conformance
