#pragma once

#include <cmath>
#include <limits>

#include "reference/inputs.h"

namespace gpuvet {

// The reference is computed in double, and for f64 in long double.
static_assert(std::numeric_limits<long double>::digits > std::numeric_limits<double>::digits,
              "the f64 reference needs a long double that is wider than double");

/// (1 + u)^roundings - 1, where u is a whole unit in the last place: BLAS does not promise
/// rounding to nearest.
double rounding_growth(double roundings, int precision_bits);

/// The terms of one element of the output, before the activation.
struct ElementTerms {
  long double product = 0;  // Of a row of A and a column of B, times alpha and all scales.
  double magnitude = 0;     // The same, with the absolute value of each factor.
  long double beta_c = 0;
  double bias = 0;

  long double sum() const { return product + beta_c + bias; }
};

/// How far a correct library's element of the output may lie from the reference's, for one group
/// of a problem. docs/reference/error-bounds.md derives it.
class ErrorBound {
 public:
  /// See InputOptions for `inexact_sums`.
  ErrorBound(const GemmProblem& problem, Values values, bool inexact_sums = false);

  /// The bound without an epilogue. For one element, `magnitude` is |alpha| sum |a||b| + |beta c|.
  /// `size` is |result| + |beta c|.
  double operator()(double magnitude, double size) const {
    return after_storing(relative_ * magnitude + absolute_, size);
  }

  /// The bound with the problem's epilogue, if it has one.
  double operator()(const ElementTerms& terms) const {
    const double beta_c = std::abs(static_cast<double>(terms.beta_c));
    const double size = std::abs(static_cast<double>(terms.product + terms.beta_c)) + beta_c;
    const double error = (*this)(terms.magnitude + beta_c + std::abs(terms.bias), size);
    if (rounds_to_integer_) {
      return 0.5 + after_epilogue(error, static_cast<double>(terms.sum()));
    }
    return epilogue_ == Epilogue{} ? error
                                   : after_epilogue(error, static_cast<double>(terms.sum()));
  }

  /// True if the sum of products cannot round, in which case a magnitude is ignored.
  bool ignores_magnitude() const { return relative_ == 0; }

 private:
  /// Adds the rounding of a value of at most `size` to the output's type.
  double after_storing(double error, double size) const {
    return error + (size <= stored_exactly_ ? 0 : storing_ * (size + error));
  }

  /// `x` is the argument of the activation.
  double after_epilogue(double error, double x) const;

  Epilogue epilogue_;
  bool rounds_to_integer_;
  double relative_ = 0;
  double absolute_ = 0;
  double storing_ = 0;         // The relative error of rounding the accumulator to a narrower type.
  double stored_exactly_ = 0;  // Exact results up to this size fit in the output's type.
  double gelu_rounding_ = 0;   // The error of GELU's arithmetic, relative to its argument.
  double smallest_output_ = 0;
};

/// True if each scalar is 0 or a normal number, in the type in which the library receives it.
bool has_normal_scalars(const GemmProblem& problem);

/// False if rounding, overflow or underflow could hide a wrong answer in any group of the problem.
bool is_conclusive(const GemmProblem& problem, Values values);

}  // namespace gpuvet
