#pragma once

#include <limits>

#include "reference/inputs.h"

namespace gpuvet {

// The reference is computed in double, and for f64 in long double.
static_assert(std::numeric_limits<long double>::digits > std::numeric_limits<double>::digits,
              "the f64 reference needs a long double that is wider than double");

/// How far a correct library's element of C may lie from the reference's.
/// docs/reference/error-bounds.md derives it.
class ErrorBound {
 public:
  ErrorBound(const GemmProblem& problem, Values values);

  /// For one element, `magnitude` is |alpha| sum |a||b| + |beta c|.
  /// `size` is |result| + |beta c|.
  double operator()(double magnitude, double size) const {
    const double before_storing = relative_ * magnitude + underflow_;
    return before_storing + (size <= stored_exactly_ ? 0 : storing_ * (size + before_storing));
  }

  /// True if the accumulation cannot round, in which case `magnitude` is ignored.
  bool is_exact() const { return relative_ == 0; }

 private:
  double relative_ = 0;
  double underflow_ = 0;
  double storing_ = 0;         // The relative error of rounding the accumulator to a narrower C.
  double stored_exactly_ = 0;  // Integers up to this size fit in C exactly.
};

}  // namespace gpuvet
