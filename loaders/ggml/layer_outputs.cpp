#include "loaders/ggml/layer_outputs.h"

#include <algorithm>
#include <limits>

#include "core/rounding.h"

namespace gpuvet::ggml {
namespace {

constexpr Count least_guard_bytes = 256;
constexpr std::byte output_guard{0xa5};

Size aligned_for(const BackendDevice& device, Count bytes) {
  return round_up(bytes, static_cast<Count>(device.api().buft_alignment(device.buffer_type())));
}

}  // namespace

LayerOutputs::LayerOutputs(BackendDevice& device, Stream& stream, Count count, Count elements)
    : device_(device),
      stream_(stream),
      count_(count),
      bytes_(elements * sizeof(float)),
      guard_bytes_(aligned_for(device, least_guard_bytes)),
      pitch_(aligned_for(device, static_cast<Count>(bytes_)) + 2 * guard_bytes_),
      per_buffer_(static_cast<Count>(
          std::clamp<Size>(device.api().buft_max_size(device.buffer_type()) / pitch_, 1, count))) {
  for (Count first = 0; first < count; first += per_buffer_) {
    buffers_.push_back(device.allocate(std::min(per_buffer_, count - first) * pitch_));
    stream.fill(buffers_.back(), output_guard);
  }
  poison();
}

double LayerOutputs::bytes_of_one(double elements) {
  return elements * sizeof(float) + 3 * least_guard_bytes;
}

void LayerOutputs::place(void* tensor, Count output) const {
  const GgmlApi& api = device_.api();
  void* const buffer = device_.memory_of(buffer_of(output).handle()).buffer.get();
  checked(api, api.tensor_alloc, buffer, tensor,
          static_cast<std::byte*>(api.buffer_base(buffer)) + offset_of(output));
}

void LayerOutputs::poison() {
  const std::vector nans(bytes_ / sizeof(float), std::numeric_limits<float>::quiet_NaN());
  for (Count output = 0; output < count_; ++output) {
    stream_.upload(std::as_bytes(std::span(nans)), buffers_[output / per_buffer_],
                   offset_of(output));
  }
}

std::vector<float> LayerOutputs::download(Count output) const {
  std::vector<float> values(bytes_ / sizeof(float));
  stream_.download(buffer_of(output), std::as_writable_bytes(std::span(values)), offset_of(output));
  return values;
}

bool LayerOutputs::has_intact_guards() const {
  std::vector<std::byte> guards(pitch_ - bytes_);
  const std::span before = std::span(guards).first(guard_bytes_);
  const std::span after = std::span(guards).subspan(guard_bytes_);
  for (Count output = 0; output < count_; ++output) {
    stream_.download(buffer_of(output), before, offset_of(output) - guard_bytes_);
    stream_.download(buffer_of(output), after, offset_of(output) + bytes_);
    if (std::ranges::any_of(guards, [](std::byte byte) { return byte != output_guard; })) {
      return false;
    }
  }
  return true;
}

}  // namespace gpuvet::ggml
