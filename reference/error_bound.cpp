#include "reference/error_bound.h"

#include <cmath>
#include <limits>

#include "reference/wide_type.h"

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
  const NumberFormat sums = format_of(accumulator_of(dtype));
  if (output.precision_bits < sums.precision_bits) {
    storing_ = growth(1, output.precision_bits);
  }
  if (are_integers(values) && sums_are_exact(problem, values)) {
    stored_exactly_ = std::ldexp(1.0, output.precision_bits);
    return;
  }
  // In any order of summation a term meets its product, alpha's, and at most k additions. Adding 0
  // is exact. The matrix units that serve the other types cut a term when they align it, too.
  const double terms = values == Values::one_product ? 1 : static_cast<double>(problem.shape.k);
  const double roundings = (is_classic(dtype) ? 1 : 2) * (terms + 2);
  const double cut_inputs = dtype == DType::tf32 ? growth(2, used_input_bits(dtype)) : 0;
  const double in_library = (1 + cut_inputs) * growth(roundings, summed_bits(dtype)) + cut_inputs;
  const int reference_bits = dtype == DType::f64 ? std::numeric_limits<Wide<double>>::digits
                                                 : std::numeric_limits<Wide<float>>::digits;
  // The magnitude is itself a rounded sum of doubles, and may have come out low.
  const double magnitude_error = growth(roundings, std::numeric_limits<double>::digits);
  relative_ = (in_library + growth(roundings, reference_bits)) * (1 + magnitude_error);
  // Each of about 2 (k + 2) operations may flush its result to zero, and so may storing it.
  underflow_ = 2 * roundings * sums.smallest_normal * std::max(1.0, std::abs(problem.factor())) +
               (storing_ > 0 ? output.smallest_normal : 0);
}

}  // namespace gpuvet
