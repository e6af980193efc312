#include "reference/error_bound.h"

#include <cmath>
#include <limits>

namespace gpuvet {
namespace {

/// (1 + u)^roundings - 1, where u is a whole unit in the last place: BLAS does not promise
/// rounding to nearest.
double growth(double roundings, int precision_bits) {
  return std::expm1(roundings * std::log1p(std::ldexp(1.0, 1 - precision_bits)));
}

}  // namespace

ErrorBound::ErrorBound(const GemmProblem& problem, Values values) {
  const DType dtype = problem.dtype;
  const NumberFormat output = format_of(output_of(dtype));
  const NumberFormat accumulator = format_of(accumulator_of(dtype));
  if (output.precision_bits < accumulator.precision_bits) {
    storing_ = growth(1, output.precision_bits);
  }
  if (are_integers(values) && sums_are_exact(problem, values)) {
    stored_exactly_ = std::ldexp(1.0, output.precision_bits);
    return;
  }
  // In any summation order, a term is rounded by its product, by alpha and by at most k additions.
  // Adding 0 is exact. For the other types, matrix units also truncate a term when they align it.
  const double terms = values == Values::one_product ? 1 : static_cast<double>(problem.shape.k);
  const double roundings = (is_f32_or_f64(dtype) ? 1 : 2) * (terms + 2);
  const double input_truncation = dtype == DType::tf32 ? growth(2, used_input_bits(dtype)) : 0;
  const double in_library =
      (1 + input_truncation) * growth(roundings, accumulator_bits(dtype)) + input_truncation;
  const int reference_bits = dtype == DType::f64 ? std::numeric_limits<long double>::digits
                                                 : std::numeric_limits<double>::digits;
  // The magnitude is itself a rounded sum of doubles, and may have come out low.
  const double magnitude_error = growth(roundings, std::numeric_limits<double>::digits);
  relative_ = (in_library + growth(roundings, reference_bits)) * (1 + magnitude_error);
  // Each of about 2 (k + 2) operations may flush its result to zero, and so may storing it.
  underflow_ =
      2 * roundings * accumulator.smallest_normal * std::max(1.0, std::abs(problem.factor())) +
      (storing_ > 0 ? output.smallest_normal : 0);
}

}  // namespace gpuvet
