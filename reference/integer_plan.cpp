#include "reference/integer_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/error_bound.h"

namespace gpuvet {
namespace {

double power_of_two_below(double value) {
  return std::exp2(std::logb(value));
}

/// The largest power of two that divides `value`. Infinite for 0, which every one divides.
double lowest_bit(double value) {
  if (value == 0 || !std::isfinite(value)) {
    return HUGE_VAL;
  }
  const int last = std::ilogb(value) + 1 - std::numeric_limits<double>::digits;
  const auto mantissa = static_cast<std::uint64_t>(std::ldexp(std::abs(value), -last));
  return std::ldexp(1.0, last + std::countr_zero(mantissa));
}

/// The standard deviation of a sum of k products of integers up to `largest`.
double deviation_of_sum(double k, int largest) {
  return std::sqrt(k) * (largest + 1) * (2 * largest + 1) / 6;
}

/// Takes the largest integers at which most results stay within the range of int8.
IntegerPlan plan_int8_output(const GemmProblem& problem) {
  constexpr int range = -INT8_MIN;
  const auto k = static_cast<double>(problem.shape.k);
  IntegerPlan plan{.largest = range, .unit_bias = range / 2.0 / largest_usual_integer};
  const auto product = [&] {
    return std::abs(problem.factor()) * deviation_of_sum(k, plan.largest);
  };
  const auto result = [&] { return std::hypot(product(), problem.beta * plan.largest / 2); };
  while (plan.largest > 1 && (result() > range || k * plan.largest * plan.largest > INT32_MAX)) {
    plan.largest /= 2;
  }
  // Otherwise nearly all results saturate, or nearly all products round to 0.
  plan.is_conclusive = result() <= 2 * range && (product() == 0 || product() >= 1);
  return plan;
}

/// True if plain integers give exact results that need no help to stay in range.
bool suits_whole_numbers(const GemmProblem& problem, Values values) {
  return problem.epilogue.activation != Activation::gelu && sums_are_exact(problem, values) &&
         !has_lopsided_terms(problem) &&
         (output_of(problem.dtype) != Number::f16 ||
          std::max(std::abs(problem.factor()), std::abs(problem.beta)) <= largest_f16_scalar);
}

/// The sizes of one element's terms, for integers up to `largest`.
class ScaledIntegers {
 public:
  ScaledIntegers(const GemmProblem& problem, Values values, int largest)
      : problem_(problem),
        values_(values),
        k_(static_cast<double>(problem.shape.k)),
        factor_(k_ == 0 ? 0 : std::abs(problem.factor())),
        beta_(std::abs(round_scalar(problem.dtype, problem.beta))),
        plan_{.largest = largest} {
    choose_units();
    bound_scaling();
  }

  const IntegerPlan& plan() const { return plan_; }

  /// True if one wrong product shows in nearly every element, despite all rounding.
  bool shows_one_product() const {
    constexpr int bits_of_gelu = 10;
    const int output_bits = format_of(output_of(problem_.dtype)).precision_bits;
    const int bits = has_gelu() ? std::min(output_bits, bits_of_gelu) : output_bits;
    return plan_.products_sum_exactly &&
           (step() == 0 ||
            (plan_.scaling_error < step() / 4 && step() * largest_term() * 4 * std::sqrt(k_) <
                                                     std::ldexp(power_of_two_below(step()), bits)));
  }

 private:
  bool has_gelu() const { return problem_.epilogue.activation == Activation::gelu; }
  double largest_term() const { return plan_.largest * plan_.largest; }
  double largest_scales() const {
    return problem_.rowwise_scales ? largest_rowwise_scale * largest_rowwise_scale : 1;
  }
  /// What a product of 1 times 1 adds to the result, apart from any row-wise scales.
  double step() const { return factor_ * plan_.unit_a * plan_.unit_b; }
  double deviation() const { return deviation_of_sum(k_, plan_.largest); }

  void choose_units() {
    const DType dtype = problem_.dtype;
    if (factor_ > 0) {
      // The step comes to between 1 and 2. With GELU, the results' standard deviation does.
      const double wanted = has_gelu() ? 2 / (factor_ * std::sqrt(largest_scales()) * deviation())
                                       : 1 / power_of_two_below(factor_);
      // The sums must also be in range before they are scaled.
      const Number accumulator = accumulator_of(dtype);
      const double both = std::clamp(
          power_of_two_below(wanted), format_of(accumulator).smallest_normal,
          power_of_two_below(std::ldexp(largest_finite(accumulator), -accumulator_bits(dtype))));
      plan_.unit_a = unit_in(input_of(dtype), std::sqrt(both));
      plan_.unit_b = unit_in(input_of(dtype), both / plan_.unit_a);
    }
    const double addend = has_gelu() ? 1.0 / largest_usual_integer : step() > 0 ? step() : 1;
    plan_.unit_bias = unit_in(output_of(dtype), addend);
    if (beta_ > 0) {
      plan_.unit_c = unit_in(output_of(dtype), plan_.unit_bias / power_of_two_below(beta_));
    }
  }

  void bound_scaling() {
    const DType dtype = problem_.dtype;
    const NumberFormat accumulator = format_of(accumulator_of(dtype));
    const Number output = output_of(dtype);
    const double bias = problem_.epilogue.bias == Bias::none ? 0 : plan_.unit_bias;
    const double addends = beta_ * plan_.unit_c * plan_.largest + bias * largest_usual_integer;
    const auto largest_sum = [&](double terms) {
      return step() * largest_scales() * largest_term() * terms + addends;
    };
    const double terms = terms_in_largest_sum(problem_, values_);
    plan_.products_sum_exactly =
        factor_ == 0 || largest_term() * terms < std::ldexp(1.0, accumulator_bits(dtype));

    const double grid =
        std::min({lowest_bit(step()), lowest_bit(beta_ * plan_.unit_c), plan_.unit_bias});
    if (plan_.products_sum_exactly && has_exact_scales(problem_) &&
        grid >= format_of(output).smallest_normal &&
        largest_sum(terms) < std::ldexp(grid, accumulator.precision_bits)) {
      plan_.grid = grid;
    }
    // By Hoeffding's inequality, a sum exceeds this with a probability below 10^-13.
    const double likely_sum =
        largest_sum(values_ == Values::cancelling ? k_ : std::min(k_, 8 * std::sqrt(k_)));
    if (plan_.grid == 0) {
      // A library may scale each piece of a sum. Pieces from a matrix unit have 8 products or more.
      const double pieces = factor_ == 0 ? 0 : is_f32_or_f64(dtype) ? k_ : std::ceil(k_ / 8);
      const double roundings = pieces + (is_fp8(dtype) ? 6 : 4);
      plan_.scaling_error = rounding_growth(roundings, accumulator.precision_bits) * likely_sum +
                            2 * roundings * accumulator.smallest_normal;
    }
    const double noise = plan_.scaling_error + format_of(output).smallest_normal +
                         rounding_growth(1, format_of(output).precision_bits) * addends;
    plan_.is_conclusive = plan_.products_sum_exactly && likely_sum < largest_finite(output) &&
                          (factor_ == 0 || noise < step() * deviation() / 2);
  }

  const GemmProblem& problem_;
  Values values_;
  double k_;
  double factor_;  // Both are magnitudes. The factor is 0 if there are no products.
  double beta_;
  IntegerPlan plan_;
};

}  // namespace

double unit_in(Number number, double wanted) {
  return std::clamp(power_of_two_below(wanted), format_of(number).smallest_normal,
                    power_of_two_below(largest_finite(number) / largest_usual_integer));
}

bool has_lopsided_terms(const GemmProblem& problem) {
  return format_of(output_of(problem.dtype)).bytes == 2 &&
         (problem.beta != 0 || problem.epilogue.bias != Bias::none) &&
         std::max(std::abs(problem.factor()), std::abs(problem.beta)) > largest_f16_scalar;
}

IntegerPlan plan_signs(const GemmProblem& problem) {
  return ScaledIntegers(problem, Values::small_integers, 1).plan();
}

IntegerPlan with_inexact_sums(IntegerPlan plan, const GemmProblem& problem) {
  const auto k = static_cast<double>(problem.shape.k);
  const double step = std::abs(problem.factor()) * plan.unit_a * plan.unit_b;
  if (format_of(input_of(problem.dtype)).bytes != 2 || k * step == 0) {
    return plan;
  }
  // A pair of products costs under 2^-21 of the largest one, and later roundings may double that.
  plan.scaling_error += step * std::min(0x1p-21 * (k + 2) * plan.largest * plan.largest, 0.25);
  plan.grid = 0;
  plan.is_whole = false;
  return plan;
}

IntegerPlan plan_integers(const GemmProblem& problem, Values values, bool inexact_sums) {
  if (inexact_sums) {
    return with_inexact_sums(plan_integers(problem, values), problem);
  }
  if (problem.dtype == DType::int8_i8) {
    return plan_int8_output(problem);
  }
  // Patterned inputs come from generators, which have their own plan.
  const bool has_no_units = problem.dtype == DType::int8 || values == Values::patterned;
  if (has_no_units ? sums_are_exact(problem, values) : suits_whole_numbers(problem, values)) {
    return {.largest = largest_integer(problem, values),
            .unit_bias = power_of_two_below(std::max(1.0, std::abs(problem.factor()))),
            .products_sum_exactly = true,
            .grid = 1,
            .is_conclusive = true,
            .is_whole = true};
  }
  if (has_no_units) {
    return {};
  }
  for (int largest = largest_usual_integer;; largest /= 2) {
    if (const ScaledIntegers scaled(problem, values, largest);
        largest == 1 || scaled.shows_one_product()) {
      return scaled.plan();
    }
  }
}

}  // namespace gpuvet
