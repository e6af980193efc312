#pragma once

#include <algorithm>

#include "reference/epilogue.h"
#include "reference/error_bound.h"
#include "reference/expectation.h"

namespace gpuvet {

/// Everything that follows the sum of products, for one group of a problem: the scales, beta C, the
/// epilogue and the tolerance. It runs once for each element, so it is all inline.
class OutputFormula {
 public:
  /// `inputs` must outlive the formula.
  OutputFormula(const GemmProblem& problem, const GemmInputs& inputs)
      : inputs_(inputs),
        view_c_(problem.view_c()),
        epilogue_(problem.epilogue),
        has_rowwise_scales_(problem.rowwise_scales),
        saturates_(output_of(problem.dtype) == Number::i8),
        factor_(problem.factor()),
        beta_(round_scalar(problem.dtype, problem.beta)),
        bound_(problem, inputs.values, inputs.inexact_sums) {}

  const ErrorBound& bound() const { return bound_; }

  /// Alpha, times the scales of this row and column.
  long double factor(std::int64_t row, std::int64_t column) const {
    const long double alpha = factor_;
    return has_rowwise_scales_ ? alpha * inputs_.scales_a[row] * inputs_.scales_b[column] : alpha;
  }

  /// `sum` is the element of A B, and `magnitude` is the element of |A| |B|.
  ElementTerms terms(std::int64_t batch_index, std::int64_t row, std::int64_t column,
                     long double sum, double magnitude) const {
    const double c = beta_ == 0 ? 0 : inputs_.c[view_c_.index(batch_index, row, column)];
    const double added = bias(batch_index, row, column);
    const long double scale = factor(row, column);
    return {scale * sum, static_cast<double>(std::abs(scale)) * magnitude,
            static_cast<long double>(beta_) * c, added};
  }

  Expectation expect(std::int64_t batch_index, std::int64_t row, std::int64_t column,
                     const ElementTerms& terms) const {
    const long double x = terms.sum();
    const long double value =
        epilogue_.activation == Activation::none ? x : activate(epilogue_.activation, x);
    return {batch_index, row, column,
            saturates_ ? std::clamp<long double>(value, INT8_MIN, INT8_MAX) : value, bound_(terms)};
  }

 private:
  double bias(std::int64_t batch_index, std::int64_t row, std::int64_t column) const {
    if (epilogue_.bias == Bias::none) {
      return 0;
    }
    const std::int64_t vector = epilogue_.bias == Bias::per_batch ? batch_index : 0;
    return inputs_.bias[vector * view_c_.inner_size() + (view_c_.rows_adjacent ? row : column)];
  }

  const GemmInputs& inputs_;
  MatrixView view_c_;
  Epilogue epilogue_;
  bool has_rowwise_scales_;
  bool saturates_;
  double factor_;
  double beta_;
  ErrorBound bound_;
};

}  // namespace gpuvet
