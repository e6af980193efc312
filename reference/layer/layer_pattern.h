#pragma once

#include <span>
#include <vector>

#include "model/gemm_problem.h"

namespace gpuvet {

/// Makes a layer of any size from a few distinct rows of weights and columns of activations, which
/// repeat with prime periods through all its matrices. Also chooses each token's experts.
class LayerPattern {
 public:
  /// Where a column of the output comes from.
  struct Source {
    std::int64_t batch_index;
    std::int64_t token;
    std::int64_t matrix;     // Of the weights. With experts, it is the expert.
    std::int64_t first_row;  // The distinct row at which that matrix starts.
    std::int64_t column;     // The distinct column of activations.
  };

  /// The seed only renames the experts: which tokens share an expert depends on the problem alone.
  LayerPattern(const GemmProblem& problem, std::uint64_t seed);

  const GemmProblem& problem() const { return problem_; }
  std::int64_t distinct_rows() const { return rows_; }
  std::int64_t distinct_columns() const { return columns_; }
  const std::vector<std::int32_t>& expert_ids() const { return expert_ids_; }

  /// Counts the columns of all the matrices of the batch.
  std::int64_t output_columns() const;
  Source source_of(std::int64_t output_column) const;

  /// These repeat the distinct rows or columns, and fill the padding with finite values. They throw
  /// UsageError for matrices that partly overlap.
  std::vector<std::byte> lay_out_weights(std::span<const std::byte> rows) const;
  std::vector<float> lay_out_activations(std::span<const float> columns) const;

 private:
  GemmProblem problem_;
  std::int64_t rows_;
  std::int64_t columns_;
  std::vector<std::int32_t> expert_ids_;
};

}  // namespace gpuvet
