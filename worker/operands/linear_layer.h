#pragma once

#include <optional>
#include <span>
#include <vector>

#include "loaders/api/device_context.h"

namespace gpuvet {

/// Computes y = W x as an inference runtime does: W stays on the device across batches of x. A
/// wrong size throws std::invalid_argument and changes nothing.
class LinearLayer {
 public:
  /// W is `outputs` x `inputs`.
  LinearLayer(const GemmContext& context, DType dtype, std::int64_t inputs, std::int64_t outputs);

  /// Uploads W unless the device already has these values. It compares contents, not addresses,
  /// because callers both rewrite weights in place and move them.
  void set_weights(std::span<const std::byte> weights, Layout layout);

  /// `x` is any number of input vectors, one after another, and so is the result.
  std::vector<std::byte> forward(std::span<const std::byte> x);

 private:
  const GemmContext& context_;
  DType dtype_;
  std::int64_t inputs_;
  std::int64_t outputs_;
  Layout layout_ = Layout::row_major;
  std::optional<Buffer> weights_;
  std::uint64_t weights_hash_ = 0;
};

}  // namespace gpuvet
