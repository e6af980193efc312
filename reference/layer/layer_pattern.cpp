#include "reference/layer/layer_pattern.h"

#include <cstring>

#include "reference/layer/draws.h"

namespace gpuvet {
namespace {

/// The matrices of a batch with a stride of 0 are all the same one.
std::int64_t stored_matrices(const MatrixView& view) {
  return view.storage.batch_stride == 0 ? 1 : view.batch;
}

/// A period that divided the lines of a matrix would make all the matrices equal.
std::int64_t distinct_lines(const MatrixView& view, std::int64_t lines, int prime,
                            int other_prime) {
  return std::min<std::int64_t>(lines * stored_matrices(view),
                                lines % prime == 0 ? other_prime : prime);
}

std::vector<std::int32_t> choose_experts(const GemmProblem& problem, std::uint64_t seed) {
  const LayerOptions& layer = problem.layer;
  if (layer.experts == 0) {
    return {};
  }
  std::vector<int> by_popularity = Draws(seed, "experts").permutation(layer.experts);
  if (layer.experts > layer.experts_used) {
    by_popularity.pop_back();
  }
  Draws draws(0, "routing");
  std::vector<std::int32_t> ids;
  for (std::int64_t token = 0; token < problem.shape.n; ++token) {
    std::vector<int> left = by_popularity;
    for (std::int64_t choice = 0; choice < layer.experts_used; ++choice) {
      const auto chosen = left.begin() + draws.favouring_low(std::ssize(left));
      ids.push_back(*chosen);
      left.erase(chosen);
    }
  }
  return ids;
}

}  // namespace

LayerPattern::LayerPattern(const GemmProblem& problem, std::uint64_t seed)
    : problem_(problem),
      rows_(distinct_lines(problem.view_a(), problem.shape.m, 251, 241)),
      columns_(distinct_lines(problem.view_b(), problem.view_b().columns, 127, 113)),
      expert_ids_(choose_experts(problem, seed)) {}

std::int64_t LayerPattern::output_columns() const {
  return problem_.batch * problem_.view_d().columns;
}

LayerPattern::Source LayerPattern::source_of(std::int64_t output_column) const {
  const LayerOptions& layer = problem_.layer;
  const std::int64_t width = problem_.view_d().columns;
  const std::int64_t batch_index = output_column / width;
  const std::int64_t column = output_column % width;
  const std::int64_t token = column / layer.experts_used;
  const std::int64_t matrix =
      layer.experts > 0 ? expert_ids_[column] : batch_index / layer.broadcast;
  const MatrixView b = problem_.view_b();
  const std::int64_t rows_before = matrix % stored_matrices(problem_.view_a()) * problem_.shape.m;
  const std::int64_t columns_before = batch_index % stored_matrices(b) * b.columns;
  return {batch_index, token, matrix, rows_before % rows_,
          (columns_before + (layer.input_per_expert ? column : token)) % columns_};
}

std::vector<std::byte> LayerPattern::lay_out_weights(std::span<const std::byte> rows) const {
  const MatrixView view = problem_.view_a();
  const WeightFormat& format = weight_format_of(problem_.dtype);
  std::vector<std::byte> buffer(format.bytes_of(view.extent()));
  const std::int64_t lines = stored_matrices(view) * view.rows;
  if (view.extent() > lines * view.columns) {
    // The padding starts at the second row, or a kernel that ignored a stride would find there
    // exactly the rows that it should have read.
    const std::size_t row_bytes = format.bytes_of(view.columns);
    for (std::size_t start = 0; start < buffer.size(); start += row_bytes) {
      std::memcpy(&buffer[start], &rows[(start + row_bytes) % rows.size()],
                  std::min(row_bytes, buffer.size() - start));
    }
  }
  const std::int64_t run = view.rows_adjacent ? 1 : view.columns;
  for (std::int64_t line = 0; line < lines; ++line) {
    for (std::int64_t i = 0; i < view.columns; i += run) {
      std::memcpy(&buffer[format.bytes_of(view.index(line / view.rows, line % view.rows, i))],
                  &rows[format.bytes_of(line % rows_ * view.columns + i)], format.bytes_of(run));
    }
  }
  return buffer;
}

std::vector<float> LayerPattern::lay_out_activations(std::span<const float> columns) const {
  constexpr float padding = 77;  // Large, so that it shows even in a quantiser's maximum.
  const MatrixView view = problem_.view_b();
  std::vector<float> buffer(view.extent(), padding);
  const std::int64_t step = view.rows_adjacent ? 1 : view.storage.ld;
  for (std::int64_t line = 0; line < stored_matrices(view) * view.columns; ++line) {
    const float* from = &columns[line % columns_ * view.rows];
    float* to = &buffer[view.index(line / view.columns, 0, line % view.columns)];
    for (std::int64_t i = 0; i < view.rows; ++i) {
      to[i * step] = from[i];
    }
  }
  return buffer;
}

}  // namespace gpuvet
