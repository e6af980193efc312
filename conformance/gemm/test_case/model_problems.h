#pragma once

#include <vector>

#include "model/gemm_problem.h"

namespace gpuvet::conformance {

/// Problems as large as the layers of real models, where libraries use kernels that small problems
/// never reach. A CPU or a simulated GPU gets smaller ones of the same kinds.
class ModelProblems {
 public:
  ModelProblems(DType dtype, bool is_fast_device) : dtype_(dtype), is_fast_(is_fast_device) {}

  std::vector<GemmProblem> decode() const;
  std::vector<GemmProblem> prefill() const;
  /// Problems for split-K kernels, with a k that the number of splits may not divide.
  std::vector<GemmProblem> long_k() const;
  /// Lengths past 2^20 and 3 * 2^20, where matrix-vector kernels have overflowed their grids.
  std::vector<GemmProblem> long_vectors() const;
  /// Problems to run with each of the first `algorithms` suggestions of an Lt library.
  std::vector<GemmProblem> for_each_algorithm() const;

  static constexpr int algorithms = 8;

 private:
  /// The kernels for 8-bit inputs take only TN, with leading dimensions aligned to 16 bytes.
  bool has_8_bits() const { return format_of(input_of(dtype_)).bytes == 1; }

  /// A size slightly above `size` that is not a multiple of a tile, but that the type supports.
  std::int64_t ragged(std::int64_t size) const { return size + (has_8_bits() ? 16 : 3); }

  /// The defaults match how frameworks call a linear layer: the weights are a transposed A.
  GemmProblem problem_of(Shape shape, double beta = 0, Transpose a = Transpose::yes,
                         Transpose b = Transpose::no) const;

  DType dtype_;
  bool is_fast_;
};

}  // namespace gpuvet::conformance
