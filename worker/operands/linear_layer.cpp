#include "worker/operands/linear_layer.h"

#include <stdexcept>

#include <fmt/format.h>

#include "core/hash.h"

namespace gpuvet {

LinearLayer::LinearLayer(const GemmContext& context, DType dtype, std::int64_t inputs,
                         std::int64_t outputs)
    : context_(context), dtype_(dtype), inputs_(inputs), outputs_(outputs) {
  // With no inputs, the batch size could not be derived from the length of x.
  if (inputs < 1 || inputs > max_dimension || outputs < 0 || outputs > max_dimension) {
    throw std::invalid_argument(
        fmt::format("a layer cannot have {} inputs and {} outputs", inputs, outputs));
  }
}

void LinearLayer::set_weights(std::span<const std::byte> weights, Layout layout) {
  const std::size_t element = format_of(input_of(dtype_)).bytes;
  if (weights.size() % element != 0 ||
      weights.size() / element != static_cast<std::size_t>(outputs_ * inputs_)) {
    throw std::invalid_argument(fmt::format("W has {} bytes, but must be {} x {} elements of {}",
                                            weights.size(), outputs_, inputs_, name_of(dtype_)));
  }
  const std::uint64_t contents = hash(weights);
  if (!weights_ || contents != weights_hash_) {
    Buffer resident = context_.device().allocate(weights.size());
    context_.stream().upload(weights, resident);
    context_.stream().synchronize();
    weights_ = std::move(resident);
    weights_hash_ = contents;
  }
  layout_ = layout;
}

std::vector<std::byte> LinearLayer::forward(std::span<const std::byte> x) {
  const std::size_t element = format_of(input_of(dtype_)).bytes;
  if (!weights_) {
    throw std::invalid_argument("the layer has no weights yet");
  }
  if (x.size() % (inputs_ * element) != 0) {
    throw std::invalid_argument(
        fmt::format("x has {} bytes, which is not a whole number of vectors of {} elements of {}",
                    x.size(), inputs_, name_of(dtype_)));
  }
  const auto batch = static_cast<std::int64_t>(x.size() / (inputs_ * element));
  std::vector<std::byte> y(batch * outputs_ * element);
  if (y.empty()) {
    return y;
  }
  // The vectors are the columns of X and Y, and a row-major W is a column-major W transposed.
  const GemmProblem problem =
      with_storage({.dtype = dtype_,
                    .transpose_a = layout_ == Layout::row_major ? Transpose::yes : Transpose::no,
                    .shape = {outputs_, batch, inputs_}});
  Buffer inputs = context_.device().allocate(x.size());
  Buffer outputs = context_.device().allocate(y.size());
  Stream& stream = context_.stream();
  const ScopedWait wait(stream);
  stream.upload(x, inputs);
  stream.fill(outputs, poison_byte);  // Otherwise stale memory could look like a result.
  context_.gemm().enqueue(problem, {*weights_, inputs, outputs});
  stream.download(outputs, y);
  stream.synchronize();
  return y;
}

}  // namespace gpuvet
