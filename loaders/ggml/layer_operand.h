#pragma once

// How a layer's weights and activations are described to ggml.

#include <array>
#include <span>

#include "loaders/ggml/device.h"
#include "model/gemm_problem.h"

namespace gpuvet::ggml {

/// A tight operand is a tensor of its own, as a model's weights are. Any other is a view of a
/// larger tensor, as a key-value cache is. Sizes, strides and offsets count elements.
struct LayerOperand {
  WeightFormat format;
  MatrixView source;             // Its layout on the host.
  std::array<Count, 4> sizes;    // As stored, innermost first.
  std::array<Count, 3> strides;  // Of the three outer dimensions.
  Count offset = 0;              // Of the view in its tensor.
  bool is_view = false;
  bool is_transposed = false;
  bool needs_copy = false;  // True if each call makes it contiguous first, with ggml_cont().

  Count elements() const { return sizes[0] * sizes[1] * sizes[2] * sizes[3]; }
  /// The shape of the tensor that holds the data.
  std::array<Count, 4> stored_sizes() const;
  /// The memory that the tensor and any copy take.
  double bytes() const;
  /// True if the multiplication reads the tensor itself, with no view or copy between them.
  bool is_direct() const { return !is_view && !needs_copy; }

  void* create_tensor(const GgmlApi& api, void* context) const;
  /// Returns what to multiply: `tensor`, a view of it, or a copy of that.
  void* create_input(const GgmlApi& api, void* context, void* tensor) const;
  /// Fills the whole of each tensor in one call, as buffers that repack or split require. Throws
  /// std::invalid_argument if `data` is shorter than `source`.
  void upload(const GgmlApi& api, std::span<const std::byte> data,
              std::span<void* const> tensors) const;
};

struct LayerOperands {
  LayerOperand weights;
  LayerOperand activations;
};

LayerOperands describe_operands(const GemmProblem& problem, const BackendDevice& device);

}  // namespace gpuvet::ggml
