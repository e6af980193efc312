#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/dtype.h"

namespace gpuvet {

enum class Layout { column_major, row_major };
/// For real numbers the conjugate is the transpose. Only Fortran's interface has lower case.
enum class Transpose { no, yes, conjugate, lower_no, lower_yes, lower_conjugate };

constexpr EnumNames<Layout, 2> names_of(Layout /*tag*/) {
  return {{{Layout::column_major, "col"}, {Layout::row_major, "row"}}};
}

constexpr EnumNames<Transpose, 6> names_of(Transpose /*tag*/) {
  return {{{Transpose::no, "N"},
           {Transpose::yes, "T"},
           {Transpose::conjugate, "C"},
           {Transpose::lower_no, "n"},
           {Transpose::lower_yes, "t"},
           {Transpose::lower_conjugate, "c"}}};
}

constexpr Transpose upper_case(Transpose transpose) {
  return static_cast<Transpose>(static_cast<int>(transpose) % 3);
}

constexpr bool is_transposed(Transpose transpose) {
  return upper_case(transpose) != Transpose::no;
}

/// C is m x n, and each of its elements sums k products.
struct Shape {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;

  bool operator==(const Shape&) const = default;
};

/// The vendors' interfaces take 32-bit sizes.
inline constexpr std::int64_t max_dimension = INT32_MAX;

/// Reads "MxNxK", each from 1 to max_dimension. Throws UsageError.
Shape parse_shape(std::string_view text);
std::string to_string(const Shape& shape);

/// How one operand lies in its buffer, in elements.
struct Storage {
  std::int64_t ld = 1;
  std::int64_t batch_stride = 0;
  std::int64_t offset = 0;

  bool operator==(const Storage&) const = default;
};

/// Where each element of op(A), op(B) or C lies, with layout and transpose already applied.
struct MatrixView {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t batch = 1;
  bool rows_adjacent = true;  // Whether the next row's element is the next in memory.
  Storage storage;

  /// Elements that follow each other in memory, from this one on.
  struct Run {
    std::int64_t member;
    std::int64_t row;
    std::int64_t column;
    std::int64_t first;  // Its index.
    std::int64_t length;
  };
  static constexpr std::int64_t longest_run = 512;

  std::int64_t index(std::int64_t member, std::int64_t row, std::int64_t column) const {
    return storage.offset + member * storage.batch_stride +
           (rows_adjacent ? row + column * storage.ld : row * storage.ld + column);
  }
  /// A line is a row or a column, whichever lies together in memory.
  std::int64_t lines() const { return rows_adjacent ? columns : rows; }
  std::int64_t line_length() const { return rows_adjacent ? rows : columns; }

  /// Calls `visit` with runs that cover all the elements, member by member in memory order.
  void for_each_run(auto visit) const {
    for (std::int64_t member = 0; member < batch; ++member) {
      for (std::int64_t line = 0; line < lines(); ++line) {
        for (std::int64_t start = 0; start < line_length(); start += longest_run) {
          const std::int64_t row = rows_adjacent ? start : line;
          const std::int64_t column = rows_adjacent ? line : start;
          visit(Run{member, row, column, index(member, row, column),
                    std::min(longest_run, line_length() - start)});
        }
      }
    }
  }
  /// Calls `visit` with the first index and the length of each stretch of padding in a buffer of
  /// `elements`. Precondition: the members do not overlap.
  void for_each_gap(std::int64_t elements, auto visit) const {
    std::int64_t next = 0;
    const auto skip_to = [&](std::int64_t first, std::int64_t length) {
      if (first > next) {
        visit(next, first - next);
      }
      next = first + length;
    };
    for_each_run([&](const Run& run) { skip_to(run.first, run.length); });
    skip_to(elements, 0);
  }
  /// The smallest leading dimension that BLAS accepts.
  std::int64_t minimum_ld() const;
  /// The index just past the last element; 0 for an empty matrix.
  std::int64_t extent() const;
};

/// C = alpha op(A) op(B) + beta C, for each member of a batch.
struct GemmProblem {
  DType dtype = DType::f32;
  Layout layout = Layout::column_major;
  Transpose transpose_a = Transpose::no;
  Transpose transpose_b = Transpose::no;
  Shape shape;
  std::int64_t batch = 1;
  bool batched = false;  // Use the strided-batched entry point, even for a batch of one.
  double alpha = 1;
  double beta = 0;
  Storage a;
  Storage b;
  Storage c;
  /// Use the library's second interface, where it has one: Fortran's, or the one for any type.
  bool alternate = false;
  /// For FP8 alone: what each element of A, or of B, is multiplied by.
  double scale_a = 1;
  double scale_b = 1;

  /// What multiplies op(A) op(B): alpha and both scales, as the library gets them.
  double factor() const;
  MatrixView view_a() const;
  MatrixView view_b() const;
  MatrixView view_c() const;
  double flops() const;

  bool operator==(const GemmProblem&) const = default;
};

/// Sets the three storages, leaving `padding` unused elements after each line and batch member, and
/// then as many more as make each distance a `multiple`.
GemmProblem with_storage(GemmProblem problem, std::int64_t padding = 0, std::int64_t multiple = 1);

/// Keeps the leading dimensions, and lets each batch member follow the one before.
GemmProblem with_tight_strides(GemmProblem problem);

/// The column-major problem on the same memory. For a row-major problem that is
/// C' = op(B)' op(A)', so the caller must swap its A and B too.
GemmProblem as_column_major(GemmProblem problem);

/// Throws std::invalid_argument, naming the field, for what BLAS forbids or leaves undefined.
void validate(const GemmProblem& problem);
/// The same for the shape and the batch alone.
void validate_sizes(const GemmProblem& problem);

/// Such as "f32_col_NT_7x5x3" or "f64_row_NN_7x5x3_batch4". Stored results are matched by it.
std::string to_string(const GemmProblem& problem);

}  // namespace gpuvet
