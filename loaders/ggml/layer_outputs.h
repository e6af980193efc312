#pragma once

#include <vector>

#include "loaders/ggml/device.h"

namespace gpuvet::ggml {

/// The memory for a layer's outputs, each between two guards. ggml's own allocator would leave a
/// gap after each output that cannot be read.
class LayerOutputs {
 public:
  /// The outputs start as NaN.
  LayerOutputs(BackendDevice& device, Stream& stream, Count count, Count elements);

  /// The memory that one output takes, with its guards.
  static double bytes_of_one(double elements);

  /// Makes `tensor`, which has no memory yet, use that of `output`.
  void place(void* tensor, Count output) const;
  void poison();
  std::vector<float> download(Count output) const;
  bool has_intact_guards() const;

 private:
  const Buffer& buffer_of(Count output) const { return buffers_.at(output / per_buffer_); }
  /// Where the output itself starts in its buffer.
  Size offset_of(Count output) const { return output % per_buffer_ * pitch_ + guard_bytes_; }

  const BackendDevice& device_;
  Stream& stream_;
  Count count_;
  Size bytes_;
  Size guard_bytes_;
  Size pitch_;
  Count per_buffer_;
  std::vector<Buffer> buffers_;
};

}  // namespace gpuvet::ggml
