#include "loaders/ggml/layer_operand.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "core/rounding.h"

namespace gpuvet::ggml {
namespace {

/// CUDA's quantised kernels read up to this many elements past a row, and multiply them by zero.
constexpr Count row_overread = 512;

/// CUDA's kernels load up to this many elements at once, from rows that they take to be aligned.
constexpr Count vector_elements = 4;

/// `heads` matrices of the batch go in the third dimension, and the rest in the fourth.
LayerOperand describe_operand(const WeightFormat& format, const MatrixView& view, Count heads,
                              bool is_transposed, const BackendDevice& device) {
  const Count ld = view.storage.ld;
  const Count matrix = ld * view.outer_size();
  const Count stride = view.batch > 1 ? view.storage.batch_stride : matrix;
  const Count sequences = view.batch / heads;
  LayerOperand operand{
      .format = format,
      .source = view,
      .sizes = {view.inner_size(), view.outer_size(), heads, sequences},
      // The last stride of a single sequence spans it all, as after ggml_permute().
      .strides = {ld, stride, std::max(stride * heads, sequences == 1 ? matrix : 0)},
      .offset = view.storage.offset,
      .is_view = view.storage.offset != 0 || ld != view.inner_size() || stride != matrix,
      .is_transposed = is_transposed,
      .needs_copy = is_transposed};  // No backend multiplies a transposed view.
  if (operand.is_view && !device.is_host()) {
    // Vulkan asserts that a view starts where a tensor could.
    const auto alignment = static_cast<Count>(device.api().buft_alignment(device.buffer_type()));
    operand.offset = round_up(operand.offset, alignment / std::gcd(alignment, format.block_bytes) *
                                                  format.block_elements);
    operand.needs_copy |= ld % vector_elements != 0 || stride % vector_elements != 0;
  }
  return operand;
}

bool has_interleaved_matrices(const MatrixView& view) {
  return view.batch > 1 && view.storage.batch_stride < view.storage.ld;
}

/// True if the batch is the heads of one sequence, laid out as llama.cpp's keys and queries are.
bool is_like_attention(const GemmProblem& p) {
  return p.a.batch_stride == p.shape.k && p.a.ld == p.shape.k * p.view_a().batch &&
         p.b.batch_stride == p.shape.k && p.view_b().rows_adjacent;
}

}  // namespace

std::array<Count, 4> LayerOperand::stored_sizes() const {
  if (!is_view) {
    return sizes;
  }
  // ggml asserts that a view has no more elements than its tensor, even if its matrices overlap.
  const Count end = offset + std::max(source.extent() - source.storage.offset, elements()) +
                    (format.is_quantised() ? row_overread : 0);
  return {strides[0], round_up(end, strides[0]) / strides[0], 1, 1};
}

double LayerOperand::bytes() const {
  const auto product = [](const std::array<Count, 4>& factors) {
    return std::accumulate(factors.begin(), factors.end(), 1.0, [](double all, Count factor) {
      return all * static_cast<double>(factor);
    });
  };
  return (product(stored_sizes()) + (needs_copy ? product(sizes) : 0)) *
         static_cast<double>(format.block_bytes) / static_cast<double>(format.block_elements);
}

void* LayerOperand::create_tensor(const GgmlApi& api, void* context) const {
  const std::array<Count, 4> stored = stored_sizes();
  return api.new_tensor(context, format.ggml_type, stored[0], stored[1], stored[2], stored[3]);
}

void* LayerOperand::create_input(const GgmlApi& api, void* context, void* tensor) const {
  if (is_view) {
    tensor = api.view(context, tensor, sizes[0], sizes[1], sizes[2], sizes[3],
                      format.bytes_of(strides[0]), format.bytes_of(strides[1]),
                      format.bytes_of(strides[2]), format.bytes_of(offset));
  }
  if (is_transposed) {
    tensor = api.transpose(context, tensor);
  }
  return needs_copy ? api.cont(context, tensor) : tensor;
}

void LayerOperand::upload(const GgmlApi& api, std::span<const std::byte> data,
                          std::span<void* const> tensors) const {
  const auto bytes = static_cast<std::size_t>(format.bytes_of(source.extent()));
  if (data.size() < bytes) {
    throw std::invalid_argument("a layer's input is shorter than its problem requires");
  }
  data = data.first(bytes);
  std::vector<std::byte> whole;
  if (is_view) {
    const std::array<Count, 4> stored = stored_sizes();
    whole.resize(format.bytes_of(stored[0] * stored[1]));
    std::ranges::copy(data, whole.begin() + format.bytes_of(offset - source.storage.offset));
    data = whole;
  }
  for (void* const tensor : tensors) {
    catching(api.tensor_set, [&] { api.tensor_set(tensor, data.data(), 0, data.size()); });
  }
}

LayerOperands describe_operands(const GemmProblem& problem, const BackendDevice& device) {
  const LayerOptions& layer = problem.layer;
  const MatrixView a = problem.view_a();
  MatrixView b = problem.view_b();

  // Vulkan and SYCL have a kernel for interleaved f16 heads and one token, which ignores strides.
  const bool is_one_token_on_heads = problem.dtype == DType::f16_weights && problem.shape.n == 1 &&
                                     layer.experts == 0 && layer.sequences == 1 &&
                                     !a.rows_adjacent && has_interleaved_matrices(a);
  // A single column has no leading dimension of its own, so it gets the one that llama.cpp's has.
  if (b.columns == 1 && b.rows_adjacent && b.batch > 1) {
    b.storage.ld = is_one_token_on_heads && is_like_attention(problem)
                       ? b.rows * b.batch
                       : std::max(b.storage.ld, b.storage.batch_stride);
  }

  const Count heads = problem.batch / layer.sequences;
  const Count weight_heads =
      layer.experts > 0 ? layer.experts : std::max<Count>(heads / layer.broadcast, 1);
  LayerOperands operands{
      describe_operand(weight_format_of(problem.dtype), a, weight_heads, a.rows_adjacent, device),
      describe_operand(weight_format_of(DType::f32_weights), b, heads, !b.rows_adjacent, device)};
  operands.weights.needs_copy |=
      is_one_token_on_heads && !is_like_attention(problem) && !device.is_host();

  if (layer.experts > 0 && b.rows_adjacent) {  // ggml_mul_mat_id() has the tokens third.
    const Count per_token = b.columns / problem.shape.n;
    operands.activations.sizes = {b.rows, per_token, problem.shape.n, 1};
    operands.activations.strides[1] = b.storage.ld * per_token;
    // Vulkan asserts that they are contiguous, as llama.cpp's always are.
    operands.activations.needs_copy |= operands.activations.is_view && !device.is_host();
  }
  return operands;
}

}  // namespace gpuvet::ggml
