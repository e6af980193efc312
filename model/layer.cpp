#include "model/layer.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "model/gemm_problem.h"

namespace gpuvet {
namespace {

void require_of_layer(bool holds, std::string_view rule) {
  if (!holds) {
    throw std::invalid_argument(std::string(rule));
  }
}

void validate_weights(const GemmProblem& p) {
  const WeightFormat& format = weight_format_of(p.dtype);
  require_of_layer(!format.is_quantised() || is_transposed(p.transpose_a),
                   "quantised weights are stored by rows, so A must be transposed");
  const std::int64_t block = format.block_elements;
  require_of_layer(p.shape.k % block == 0 && p.a.ld % block == 0 && p.a.offset % block == 0 &&
                       p.a.batch_stride % block == 0,
                   fmt::format("{} has blocks of {} weights, which must divide k and A's strides",
                               name_of(p.dtype), block));
}

/// gpuvet chooses the values of each matrix separately, unless the whole batch shares one.
void validate_separate(const MatrixView& view) {
  const auto [ld, stride, offset] = view.storage;
  const bool are_stacked = stride >= (view.outer_size() - 1) * ld + view.inner_size();
  const bool are_interleaved =
      stride >= view.inner_size() && ld >= (view.batch - 1) * stride + view.inner_size();
  require_of_layer(view.batch == 1 || stride == 0 || are_stacked || are_interleaved,
                   "the matrices of a layer's batch cannot partly overlap");
}

void validate_batch(const GemmProblem& p) {
  const LayerOptions& layer = p.layer;
  require_of_layer(p.batch % layer.broadcast == 0 && p.batch % layer.sequences == 0,
                   "the broadcast and the number of sequences must each divide the batch");
  const std::int64_t heads = p.batch / layer.sequences;
  require_of_layer(heads % layer.broadcast == 0 || layer.broadcast % heads == 0,
                   "a matrix of weights must serve either part of one sequence or whole sequences");
  if (layer.experts == 0) {
    require_of_layer(layer.experts_used == 1 && !layer.input_per_expert,
                     "only a layer with experts can choose among them");
    return;
  }
  require_of_layer(!p.batched, "a layer has either experts or a batch");
  require_of_layer(layer.experts_used <= layer.experts,
                   "a token cannot use more experts than there are");
}

}  // namespace

const WeightFormat& weight_format_of(DType dtype) {
  return *std::ranges::find(weight_formats, dtype, &WeightFormat::dtype);
}

DType as_weight_type(DType dtype) {
  switch (dtype) {
    case DType::f32: return DType::f32_weights;
    case DType::f16: return DType::f16_weights;
    case DType::bf16: return DType::bf16_weights;
    default: return dtype;
  }
}

GemmProblem tight_layer(DType dtype, const Shape& shape, const LayerOptions& options,
                        std::int64_t batch) {
  return with_storage({.dtype = dtype,
                       .transpose_a = Transpose::yes,
                       .shape = shape,
                       .batch = batch,
                       .batched = batch > 1,
                       .layer = options});
}

std::string why_unsuited(const GemmProblem& problem) {
  const std::string_view own = name_of(problem.dtype);
  if (is_weight_type(problem.dtype)) {
    return fmt::format(
        "only ggml runs {} layers; give --target ggml, or a --dtype that this library has", own);
  }
  GemmProblem layer = problem;
  layer.dtype = as_weight_type(problem.dtype);
  if (!is_weight_type(layer.dtype)) {
    return fmt::format("ggml has no {} weights; give --dtype a weight type, such as q8_0", own);
  }
  try {
    validate(layer);
  } catch (const std::invalid_argument& error) {
    return fmt::format("ggml runs only layers, and {}", error.what());
  }
  return fmt::format("ggml runs only layers; for one with {} weights, give --dtype {}", own,
                     name_of(layer.dtype));
}

void validate_layer(const GemmProblem& problem) {
  if (!is_weight_type(problem.dtype)) {
    require_of_layer(problem.layer == LayerOptions{},
                     "only a weight type, such as q4_0, has experts, a broadcast or a placement");
    return;
  }
  require_of_layer(problem.layout == Layout::column_major, "a layer is column-major");
  require_of_layer(
      problem.alpha == 1 && problem.beta == 0 && !problem.alternate && features_of(problem).empty(),
      "a layer only multiplies: it has no alpha, beta, bias or activation");
  require_of_layer(problem.flops() > 0, "a layer cannot be empty");
  validate_batch(problem);
  validate_weights(problem);
  validate_separate(problem.view_a());
  validate_separate(problem.view_b());
  require_of_layer(problem.c == with_storage(problem).c, "a layer's output has no padding");
}

}  // namespace gpuvet
