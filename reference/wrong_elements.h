#pragma once

#include <optional>
#include <string>

#include "reference/expectation.h"

namespace gpuvet {

/// Describes what a check found to be wrong. Empty if the check passed.
using Defect = std::optional<std::string>;

/// Formats the shortest text that round-trips: as a double for f64 and i32, otherwise as a float.
std::string format_value(Number number, long double value);

/// 'D' if the output is apart from C.
inline char output_name(const GemmProblem& problem) {
  return problem.d ? 'D' : 'C';
}

/// Such as "C(3, 0)", with the batch index if there are several matrices.
std::string describe_position(const MatrixView& view, const Expectation& element, char name = 'C');

/// Such as "expected exactly 7, got 8".
std::string describe_miss(Number number, long double expected, double tolerance, double got);

/// Such as "row 3", "rows 0-7, 64" or "all rows".
std::string describe_marked(const std::vector<bool>& marked, const std::string& noun);

/// Such as "C(3, 0): expected exactly 7, got 8".
std::string describe_difference(const MatrixView& view, Number number, const Expectation& expected,
                                double got, char name = 'C');

/// Compares an output with expectations, and says where it differs. A NaN is never within bounds.
class WrongElements {
 public:
  WrongElements(const GemmProblem& problem, ArrayView output)
      : view_(problem.view_d()), name_(output_name(problem)), output_(output) {}

  /// Returns the absolute error.
  double check(const Expectation& expected);

  /// Adds rows and columns that have an unlocated error, for an output too large to check in full.
  void add_unlocated(const Selection& inexact);

  bool any() const { return first_.has_value(); }
  Defect describe() const;

 private:
  void mark(std::int64_t batch_index, std::int64_t row, std::int64_t column);

  MatrixView view_;
  char name_;
  ArrayView output_;
  std::optional<Expectation> first_;
  std::size_t count_ = 0;
  bool counted_all_ = true;
  std::vector<bool> batch_indices_;
  std::vector<bool> rows_;
  std::vector<bool> columns_;
};

}  // namespace gpuvet
