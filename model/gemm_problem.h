#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/dtype.h"
#include "model/gemm_features.h"
#include "model/layer.h"

namespace gpuvet {

enum class Layout { column_major, row_major };
/// For real types, `conjugate` means the same as `yes`. The lower_ values are the lower-case
/// letters that only the Fortran interface accepts.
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

/// An operand's layout in its buffer. All values count elements.
struct Storage {
  std::int64_t ld = 1;
  std::int64_t batch_stride = 0;
  std::int64_t offset = 0;

  bool operator==(const Storage&) const = default;
};

/// Maps the elements of op(A), op(B) or C to buffer indices, with layout and transpose applied.
struct MatrixView {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t batch = 1;
  bool rows_adjacent = true;  // True if each column is contiguous in memory.
  Storage storage;

  /// A contiguous range of elements, identified by its first element.
  struct Run {
    std::int64_t batch_index;
    std::int64_t row;
    std::int64_t column;
    std::int64_t first;  // The buffer index.
    std::int64_t length;
  };
  static constexpr std::int64_t max_run_length = 512;

  std::int64_t index(std::int64_t batch_index, std::int64_t row, std::int64_t column) const {
    return storage.offset + batch_index * storage.batch_stride +
           (rows_adjacent ? row + column * storage.ld : row * storage.ld + column);
  }
  /// The number and length of the contiguous vectors: columns if rows_adjacent, otherwise rows.
  std::int64_t outer_size() const { return rows_adjacent ? columns : rows; }
  std::int64_t inner_size() const { return rows_adjacent ? rows : columns; }

  /// Calls `visit` with runs that cover every matrix of the batch, in memory order.
  void for_each_run(auto visit) const {
    for (std::int64_t matrix = 0; matrix < batch; ++matrix) {
      for (std::int64_t line = 0; line < outer_size(); ++line) {
        for (std::int64_t start = 0; start < inner_size(); start += max_run_length) {
          const std::int64_t row = rows_adjacent ? start : line;
          const std::int64_t column = rows_adjacent ? line : start;
          visit(Run{matrix, row, column, index(matrix, row, column),
                    std::min(max_run_length, inner_size() - start)});
        }
      }
    }
  }
  /// Calls `visit` with the first index and the length of each stretch of padding in a buffer of
  /// `elements`. Precondition: the matrices of the batch do not overlap.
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

/// D = epilogue(alpha op(A) op(B) + beta C), for each matrix of a batch. D is C unless `d` is set.
struct GemmProblem {
  DType dtype = DType::f32;
  Layout layout = Layout::column_major;
  Transpose transpose_a = Transpose::no;
  Transpose transpose_b = Transpose::no;
  Shape shape;
  std::int64_t batch = 1;
  bool batched = false;  // Use a batched entry point, even for a batch of one.
  double alpha = 1;
  double beta = 0;
  Storage a;
  Storage b;
  Storage c;
  /// Use the library's other interface, if it has one: Fortran's, or a generic one such as GemmEx.
  bool alternate = false;
  /// FP8 only: the scale factors of A and B.
  double scale_a = 1;
  double scale_b = 1;
  /// FP8 only: each row of op(A) and each column of op(B) has an f32 scale of its own.
  bool rowwise_scales = false;
  /// FP8 only: the library need not move its partial sums to a wider accumulator.
  bool fast_accumulation = false;
  bool device_scalars = false;  // Pass alpha and beta in device memory.
  /// The output, if it is apart from C. Only then can C be broadcast, by an ld or a stride of 0.
  std::optional<Storage> d;
  Epilogue epilogue;
  /// The storages place the matrices in the same way whatever the API.
  BatchApi batch_api = BatchApi::strided;
  /// The second and later groups of a grouped batch, each with buffers of its own. All the members
  /// above describe the first group only: see groups_of().
  std::vector<GemmProblem> later_groups;
  LayerOptions layer;  // Only for a weight type. The views and flops() take it into account.

  /// The product of alpha and both scales, each rounded as the library receives it.
  double factor() const;
  MatrixView view_a() const;
  MatrixView view_b() const;
  MatrixView view_c() const;
  /// The output: D, or C if the problem is in place.
  MatrixView view_d() const;
  /// The number of elements in the bias buffer.
  std::int64_t bias_elements() const;
  /// The work of all the groups.
  double flops() const;

  bool operator==(const GemmProblem&) const = default;
};

inline constexpr std::size_t max_groups = 64;

/// Returns each group as a problem with no later groups. Most problems are their only group.
std::vector<GemmProblem> groups_of(const GemmProblem& problem);

/// The inverse of groups_of(). Precondition: there is at least one group.
GemmProblem join_groups(std::vector<GemmProblem> groups);

/// What a library must have for the problem, besides its type.
std::vector<GemmFeature> features_of(const GemmProblem& problem);

/// Sets each leading dimension and batch stride to its minimum plus `padding`, rounded up to a
/// multiple of `multiple`.
GemmProblem with_storage(GemmProblem problem, std::int64_t padding = 0, std::int64_t multiple = 1);

/// Sets the batch strides so that the matrices lie back to back. Keeps the leading dimensions.
GemmProblem with_tight_strides(GemmProblem problem);

/// Returns the equivalent column-major problem. For a row-major problem that is
/// C' = op(B)' op(A)', so the caller must swap its A and B too.
GemmProblem as_column_major(GemmProblem problem);

/// Throws std::invalid_argument, naming the field, for what BLAS forbids or leaves undefined.
void validate(const GemmProblem& problem);
/// Like validate(), for the shape and the batch count only.
void validate_sizes(const GemmProblem& problem);

/// Returns a name such as "f64_row_NN_7x5x3_batch4". Never change it: baselines are matched by it.
std::string to_string(const GemmProblem& problem);

}  // namespace gpuvet
