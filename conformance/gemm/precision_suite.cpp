// Detects silent loss of precision, such as tf32 used for f32.

#include "conformance/gemm/fixtures.h"

namespace gpuvet::conformance {
namespace {

class PrecisionFixture : public ListFixture {
 protected:
  /// Runs the list with the given inputs. int8 has no mantissa to lose, so it keeps integer inputs.
  void run_list_with(Values values) {
    for (GemmTestCase& test : list_.tests()) {
      if (list_.dtype() != DType::int8 || are_integers(values)) {
        test.values = values;
      }
      if (!are_integers(test.values) && test.problem.alpha == 2) {
        test.problem.alpha /= 7;  // A full-precision fraction exposes rounded scalars.
        test.problem.beta /= 7;
        test.problem.scale_a /= is_fp8(list_.dtype()) ? 3 : 1;
      }
    }
    run_list();
  }
};

using precision = PrecisionFixture;

TEST_P(precision, bounded) {
  for (const GemmProblem& variant : list_.variants()) {
    for (const Shape shape :
         {Shape{1, 1, 1}, {7, 5, 3}, {1, 40, 9}, {40, 1, 9}, {32, 32, 16}, {5, 3, 300}}) {
      for (const Preset preset : all_presets) {
        list_.add(variant, shape, preset);
      }
    }
  }
  // Scalars close to 0 or 1 must not take the shortcuts for exactly 0 or 1.
  for (const double scalar : {0x1p-40, 1 + 0x1p-15, 1 - 0x1p-15}) {
    GemmProblem& problem = list_.add(list_.next_variant(), {17, 9, 3}, Preset::plain).problem;
    problem.alpha = problem.beta = list_.dtype() == DType::int8 ? 1 : scalar;
  }
  run_list_with(Values::reals);
}

TEST_P(precision, mantissa_small) {
  const std::vector<Shape> sizes{{3, 2, 1},    {8, 8, 8},    {1, 64, 64},    {64, 1, 64},
                                 {33, 31, 35}, {64, 64, 64}, {128, 128, 128}};
  for (const GemmProblem& variant : list_.variants()) {
    for (const Shape shape : sizes) {
      list_.add(variant, shape, list_.next_preset());
    }
    list_.add(variant, {16, 16, 16}, Preset::plain, 8);
  }
  run_list_with(Values::one_product);
}

// Libraries use their matrix units only for large, aligned sizes.
TEST_P(precision, mantissa_large) {
  const std::vector<Shape> sizes{{256, 256, 256}, {259, 257, 261}, {16, 16, 16'400},
                                 {4112, 32, 64},  {32, 4112, 64},  {512, 512, 512}};
  for (const Shape shape : sizes) {
    list_.add(list_.next_variant(), shape, list_.one_of({Preset::plain, Preset::scaled}));
  }
  list_.add(list_.next_variant(), {64, 64, 64}, Preset::plain, 65);
  list_.add(list_.next_variant(), {1040, 1040, 1040}, Preset::plain);
  run_list_with(Values::one_product);
}

TEST_P(precision, partial_sums) {
  for (const Shape shape :
       {Shape{9, 7, 130}, {33, 17, 1030}, {8, 8, 4096}, {70, 66, 2050}, {4, 4, 40'000}}) {
    for (const Preset preset : {Preset::plain, Preset::scaled}) {
      list_.add(list_.next_variant(), shape, preset);
    }
  }
  list_.add(list_.next_variant(), {8, 8, 4096}, Preset::plain, 2);
  run_list_with(Values::cancelling);
}

GPUVET_FOR_EACH_TYPE(precision);

}  // namespace
}  // namespace gpuvet::conformance
