#pragma once

#include "sim/gemm/matrix.h"
#include "sim/gemm/matrix_unit.h"
#include "sim/scenario/action.h"

namespace gpuvet::sim {

/// How the products of one output are added up.
struct Summation {
  std::int64_t slice = INT32_MAX;  // Each so many are summed apart, and then those sums.
  std::int64_t first_slice = 0;    // Where that last sum starts. It wraps around.
  std::optional<Element> kept_in;  // The type that holds the slices' sums, if it is a narrower one.
  std::optional<int> kept_bits;    // Of their mantissas, if the rest is cut off.
  bool truncates = false;
  std::optional<MatrixUnit> unit;  // Adds the products of a slice, in place of IEEE arithmetic.
};

/// MKL's integer GEMM adds one of these to each output.
struct OutputOffsets {
  const std::int32_t* values = nullptr;
  int row_step = 0;
  int column_step = 0;
};

/// D = alpha op(A) op(B) + beta C, as a kernel will run it. D is C in all but rocBLAS's _ex calls.
struct GemmJob {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  std::int64_t batch = 1;
  double alpha = 0;
  double beta = 0;
  Matrix a;
  Matrix b;
  Matrix c;
  Matrix d;
  Matrix scale_a;  // These two have one f32 each, or no data.
  Matrix scale_b;
  OutputOffsets offsets;
  Summation summation;
  bool always_reads_c = false;
  std::int64_t serial = 0;  // Differs from call to call.

  /// Precondition of these two: `part` is a dimension.
  std::int64_t& extent(Part part);
  /// The job that does only `count` of that dimension, from `first` on.
  GemmJob section(Part part, std::int64_t first, std::int64_t count) const;

  /// Precondition of these two: `part` is an operand. For C they give D.
  const Matrix& operand(Part part) const;
  /// The operand's batch count, and its rows and columns as it is stored.
  Cell shape(Part part) const;
};

/// Runs the job just as it is.
void multiply(const GemmJob& job);

}  // namespace gpuvet::sim
