#pragma once

#include "reference/inputs.h"

namespace gpuvet {

/// How far a correct library's element of C may lie from the reference's.
/// docs/reference/error-bounds.md derives it.
class ErrorBound {
 public:
  ErrorBound(const GemmProblem& problem, Values values);

  /// `magnitude` is the element's |alpha| sum |a||b| + |beta c|, and `size` its |result| + |beta
  /// c|.
  double operator()(double magnitude, double size) const {
    const double before_storing = relative_ * magnitude + underflow_;
    return before_storing + (size <= stored_exactly_ ? 0 : storing_ * (size + before_storing));
  }

  /// Whether the sums cannot round, so that `magnitude` does not matter.
  bool is_exact() const { return relative_ == 0; }

 private:
  double relative_ = 0;
  double underflow_ = 0;
  double storing_ = 0;  // For a C that is narrower than the sums.
  double stored_exactly_ = 0;
};

}  // namespace gpuvet
