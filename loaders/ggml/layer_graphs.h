#pragma once

#include <string>
#include <vector>

#include "loaders/api/layer.h"
#include "loaders/ggml/layer_operand.h"
#include "loaders/ggml/layer_outputs.h"

namespace gpuvet::ggml {

/// Everything that is decided about a layer before any of it is allocated.
struct LayerPlan {
  GemmProblem problem;
  LayerCopies copies;
  LayerOperands operands;
};

/// A layer's inputs in ggml's buffers, and a graph for each of its calls.
class LayerGraphs : Immovable {
 public:
  /// Puts the weights in a buffer of `buffer_type`. Throws Unsupported if memory runs out.
  LayerGraphs(const BackendDevice& device, const LayerPlan& plan, void* buffer_type,
              const LayerOutputs& outputs);

  /// Returns the name of an operation that the backend says it does not support; null if none.
  const char* declined_operation() const;
  /// True if llama.cpp would copy the weights to the device, rather than use the CPU.
  bool is_worth_offloading() const { return api_.dev_offload_op(device_.handle(), product_); }
  std::string weights_buffer() const;

  /// Call this once: SYCL and OpenCL rearrange weights, and cannot take new ones afterwards.
  void upload(const LayerInputs& inputs);
  void upload_activations(std::span<const float> activations);
  /// Precondition: there is no declined_operation().
  void enqueue(Stream& stream, Count call);

 private:
  void create_weights(void* buffer_type);
  void create_activations();
  void* create_marker();
  void* create_product(void* weights);
  void upload_expert_ids(std::span<const std::int32_t> ids);
  Resource allocate(const Resource& context, void* buffer_type, int usage) const;

  const BackendDevice& device_;
  const GgmlApi& api_;
  const LayerPlan& plan_;
  Resource weights_context_;
  Resource inputs_context_;
  Resource graphs_context_;
  Resource weights_buffer_;
  Resource inputs_buffer_;

  std::vector<void*> weights_;
  void* staged_weights_ = nullptr;  // The device's copy of pinned weights.
  void* activations_ = nullptr;
  void* expert_ids_ = nullptr;
  // What the products read.
  std::vector<void*> weights_inputs_;
  void* activations_input_ = nullptr;
  void* expert_ids_input_ = nullptr;

  void* product_ = nullptr;  // That of any one call.
  std::vector<void*> graphs_;
};

}  // namespace gpuvet::ggml
