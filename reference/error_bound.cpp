#include "reference/error_bound.h"

#include <cmath>
#include <limits>

#include "reference/epilogue.h"
#include "reference/integer_plan.h"

namespace gpuvet {
namespace {

bool is_group_conclusive(const GemmProblem& problem, Values values) {
  if (values == Values::patterned || !has_normal_scalars(problem)) {
    return values == Values::patterned;  // Its own check decides.
  }
  if (are_integers(values)) {
    return plan_integers(problem, values).is_conclusive;
  }
  if (values == Values::one_product ||
      (problem.dtype != DType::f16_acc16 && !problem.fast_accumulation)) {
    return true;
  }
  // These sums stay in a narrow accumulator throughout, so their bound soon exceeds the result.
  // Reals of [-1, 1) have products with a mean magnitude of 1/4, and a standard deviation of 1/3.
  const auto k = static_cast<double>(problem.shape.k);
  const double factor = std::abs(problem.factor());
  return factor * k == 0 ||
         ErrorBound(problem, values)(factor * k / 4, 0) < factor * std::sqrt(k) / 3 / 2;
}

}  // namespace

bool has_normal_scalars(const GemmProblem& problem) {
  const Number number = scalar_of(problem.dtype);
  return std::ranges::all_of(
      std::array{problem.alpha, problem.beta, problem.scale_a, problem.scale_b, problem.factor()},
      [&](double scalar) {
        return scalar == 0 || (std::abs(scalar) >= format_of(number).smallest_normal &&
                               std::abs(scalar) <= largest_finite(number));
      });
}

double rounding_growth(double roundings, int precision_bits) {
  return std::expm1(roundings * std::log1p(std::ldexp(1.0, 1 - precision_bits)));
}

ErrorBound::ErrorBound(const GemmProblem& problem, Values values, bool inexact_sums)
    : epilogue_(problem.epilogue), rounds_to_integer_(problem.dtype == DType::int8_i8) {
  if (rounds_to_integer_) {
    // The sum is exact. Its conversion to f32, alpha, beta and the additions round 6 times at most.
    relative_ = gelu_rounding_ = rounding_growth(6, format_of(Number::f32).precision_bits);
    return;
  }
  const DType dtype = problem.dtype;
  const NumberFormat output = format_of(output_of(dtype));
  const NumberFormat accumulator = format_of(accumulator_of(dtype));
  if (output.precision_bits < accumulator.precision_bits) {
    storing_ = rounding_growth(1, output.precision_bits);
  }
  gelu_rounding_ = rounding_growth(4, accumulator.precision_bits);
  smallest_output_ = output.smallest_normal;
  const double flushed_output = storing_ > 0 ? output.smallest_normal : 0;
  if (const IntegerPlan plan =
          are_integers(values) ? plan_integers(problem, values, inexact_sums) : IntegerPlan{};
      plan.products_sum_exactly) {
    stored_exactly_ = std::ldexp(plan.grid, output.precision_bits);
    absolute_ = plan.grid > 0 ? 0 : plan.scaling_error + flushed_output;
    return;
  }
  // In any summation order, a term is rounded by its product, by alpha and by at most k additions.
  // Adding 0 is exact. For the other types, matrix units also truncate a term when they align it.
  const double terms = values == Values::one_product ? 1 : static_cast<double>(problem.shape.k);
  const double roundings =
      (is_f32_or_f64(dtype) ? 1 : 2) * (terms + 2) + (problem.epilogue.bias == Bias::none ? 0 : 1);
  const double input_truncation =
      dtype == DType::tf32 ? rounding_growth(2, used_input_bits(dtype)) : 0;
  const double in_library =
      (1 + input_truncation) * rounding_growth(roundings, accumulator_bits(dtype)) +
      input_truncation;
  const int reference_bits = dtype == DType::f64 ? std::numeric_limits<long double>::digits
                                                 : std::numeric_limits<double>::digits;
  // The magnitude is itself a rounded sum of doubles, and may have come out low.
  const double magnitude_error = rounding_growth(roundings, std::numeric_limits<double>::digits);
  relative_ = (in_library + rounding_growth(roundings, reference_bits)) * (1 + magnitude_error);
  // Each of about 2 (k + 2) operations may flush its result to zero, and so may storing it.
  absolute_ =
      2 * roundings * accumulator.smallest_normal * std::max(1.0, std::abs(problem.factor())) +
      flushed_output;
}

double ErrorBound::after_epilogue(double error, double x) const {
  // A library may run each step of the epilogue as a kernel of its own, and store its result.
  if (epilogue_.bias != Bias::none) {
    error = after_storing(error, std::abs(x));
  }
  error = activation_error(epilogue_.activation, x, error);
  if (epilogue_.activation != Activation::gelu) {
    return error;
  }
  error += gelu_rounding_ * std::abs(x) + smallest_output_;
  return error + storing_ * (std::abs(static_cast<double>(activate(Activation::gelu, x))) + error);
}

bool is_conclusive(const GemmProblem& problem, Values values) {
  return std::ranges::all_of(groups_of(problem), [&](const GemmProblem& group) {
    return is_group_conclusive(group, values);
  });
}

}  // namespace gpuvet
