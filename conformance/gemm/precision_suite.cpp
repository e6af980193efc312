// Bits that a library drops without saying so.

#include "conformance/gemm/trial_suite.h"

namespace gpuvet::conformance {
namespace {

class PrecisionSuite : public TrialSuite {
 protected:
  /// For int8, which has no bits to lose in a product, the trials stay exact.
  void expect_listed_with(Values values) {
    for (Trial& trial : list_.trials()) {
      if (list_.dtype() != DType::int8 || are_integers(values)) {
        trial.values = values;
      }
      if (!are_integers(trial.values) && trial.problem.alpha == 2) {
        trial.problem.alpha /= 7;  // Fractions that need every bit show rounded scalars.
        trial.problem.beta /= 7;
        trial.problem.scale_a /= is_fp8(list_.dtype()) ? 3 : 1;
      }
    }
    expect_listed();
  }
};

using precision = PrecisionSuite;

TEST_P(precision, bounded) {
  for (const GemmProblem& form : list_.forms()) {
    for (const Shape shape :
         {Shape{1, 1, 1}, {7, 5, 3}, {1, 40, 9}, {40, 1, 9}, {32, 32, 16}, {5, 3, 300}}) {
      for (const Style style : all_styles) {
        list_.add(form, shape, style);
      }
    }
  }
  // Scalars that are almost 0 or 1, which must not be taken for them.
  for (const double scalar : {0x1p-40, 1 + 0x1p-15, 1 - 0x1p-15}) {
    GemmProblem& problem = list_.add(list_.next_form(), {17, 9, 3}, Style::plain).problem;
    problem.alpha = problem.beta = list_.dtype() == DType::int8 ? 1 : scalar;
  }
  expect_listed_with(Values::reals);
}

TEST_P(precision, mantissa_small) {
  for (const GemmProblem& form : list_.forms()) {
    for (const Shape shape : {Shape{3, 2, 1},
                              {8, 8, 8},
                              {1, 64, 64},
                              {64, 1, 64},
                              {33, 31, 35},
                              {64, 64, 64},
                              {128, 128, 128}}) {
      list_.add(form, shape, list_.next_style());
    }
    list_.add(form, {16, 16, 16}, Style::plain, 8);
  }
  expect_listed_with(Values::one_product);
}

// Libraries turn to their matrix units only where the sizes are large and round.
TEST_P(precision, mantissa_large) {
  for (const Shape shape : {Shape{256, 256, 256},
                            {259, 257, 261},
                            {16, 16, 16'400},
                            {4112, 32, 64},
                            {32, 4112, 64},
                            {512, 512, 512}}) {
    list_.add(list_.next_form(), shape, list_.one_of({Style::plain, Style::scaled}));
  }
  list_.add(list_.next_form(), {64, 64, 64}, Style::plain, 65);
  list_.add(list_.next_form(), {1040, 1040, 1040}, Style::plain);
  expect_listed_with(Values::one_product);
}

TEST_P(precision, partial_sums) {
  for (const Shape shape :
       {Shape{9, 7, 130}, {33, 17, 1030}, {8, 8, 4096}, {70, 66, 2050}, {4, 4, 40'000}}) {
    for (const Style style : {Style::plain, Style::scaled}) {
      list_.add(list_.next_form(), shape, style);
    }
  }
  list_.add(list_.next_form(), {8, 8, 4096}, Style::plain, 2);
  expect_listed_with(Values::cancelling);
}

GPUVET_FOR_EACH_TYPE(precision);

}  // namespace
}  // namespace gpuvet::conformance
