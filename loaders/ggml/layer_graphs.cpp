#include "loaders/ggml/layer_graphs.h"

#include <algorithm>
#include <atomic>
#include <stdexcept>

namespace gpuvet::ggml {
namespace {

/// The most tensors that an operand adds to a graph: a view, a transpose, a copy and a reshape.
constexpr Size nodes_per_operand = 4;
constexpr Size nodes_per_graph = 4 * nodes_per_operand;

}  // namespace

LayerGraphs::LayerGraphs(const BackendDevice& device, const LayerPlan& plan, void* buffer_type,
                         const LayerOutputs& outputs)
    : device_(device), api_(device.api()), plan_(plan) {
  const Count calls = std::max(plan.copies.weights, plan.copies.outputs);
  weights_context_ = create_context(api_, plan.copies.weights);
  inputs_context_ = create_context(api_, plan.copies.weights * nodes_per_operand + nodes_per_graph);
  graphs_context_ =
      create_context(api_, calls, calls * api_.graph_overhead(nodes_per_graph, false));

  create_weights(buffer_type);
  create_activations();
  void* const marker = device.is_host() ? nullptr : create_marker();
  // In a compute buffer, CUDA clears the padding of quantised weights, but asserts on a view.
  const bool is_like_scheduler = staged_weights_ != nullptr && !plan.operands.weights.is_view;
  inputs_buffer_ = allocate(inputs_context_, device.buffer_type(),
                            is_like_scheduler ? GgmlApi::compute_usage : GgmlApi::any_usage);

  for (Count call = 0; call < calls; ++call) {
    product_ = create_product(weights_inputs_[call % weights_inputs_.size()]);
    outputs.place(product_, call % plan.copies.outputs);
    graphs_.push_back(api_.new_graph(graphs_context_.get(), nodes_per_graph, false));
    if (marker != nullptr) {
      api_.build_forward(graphs_.back(), marker);
    }
    api_.build_forward(graphs_.back(), product_);
  }
}

Resource LayerGraphs::allocate(const Resource& context, void* buffer_type, int usage) const {
  void* const allocated =
      catching(api_.alloc_tensors, [&] { return api_.alloc_tensors(context.get(), buffer_type); });
  Resource buffer = own_buffer(api_, allocated, buffer_type);
  api_.buffer_set_usage(buffer.get(), usage);
  return buffer;
}

void LayerGraphs::create_weights(void* buffer_type) {
  const LayerOperand& operand = plan_.operands.weights;
  const LayerOptions& layer = plan_.problem.layer;
  for (Count copy = 0; copy < plan_.copies.weights; ++copy) {
    weights_.push_back(operand.create_tensor(api_, weights_context_.get()));
    // The OpenCL backend recognises experts by llama.cpp's name for them.
    api_.set_name(weights_.back(), layer.experts > 0 ? "ffn_up_exps.weight" : "ffn_up.weight");
  }
  const bool is_plain = layer.placement == WeightPlacement::plain;
  weights_buffer_ = allocate(weights_context_, buffer_type,
                             is_plain ? GgmlApi::any_usage : GgmlApi::weights_usage);

  if (layer.placement == WeightPlacement::pinned_host) {
    staged_weights_ = operand.create_tensor(api_, inputs_context_.get());
  }
  for (void* const tensor : staged_weights_ != nullptr ? std::vector{staged_weights_} : weights_) {
    weights_inputs_.push_back(operand.create_input(api_, inputs_context_.get(), tensor));
  }
}

void LayerGraphs::create_activations() {
  const LayerOperand& operand = plan_.operands.activations;
  const GemmProblem& problem = plan_.problem;
  void* const context = inputs_context_.get();
  activations_ = operand.create_tensor(api_, context);
  activations_input_ = operand.create_input(api_, context, activations_);
  if (problem.layer.experts == 0) {
    return;
  }
  const Count tokens = problem.shape.n;
  if (operand.is_transposed) {
    activations_input_ = api_.reshape(context, activations_input_, problem.shape.k,
                                      operand.source.columns / tokens, tokens, 1);
  }
  // llama.cpp sorts all the experts for each token, and passes a view of the first few.
  expert_ids_ = api_.new_tensor(context, GgmlApi::i32, problem.layer.experts, tokens, 1, 1);
  const Size row = problem.layer.experts * sizeof(std::int32_t);
  expert_ids_input_ = api_.view(context, expert_ids_, problem.layer.experts_used, tokens, 1, 1, row,
                                row * tokens, row * tokens, 0);
}

/// The CUDA backend finds a captured CUDA graph by the address of a graph's first node, and replays
/// it if the nodes look alike, in some releases without comparing the type of the weights. So each
/// graph starts with this view, which does no work. Its strides differ from every earlier layer's,
/// which prevents a stale replay. All the calls share it, so a rotation captures nothing while it
/// is timed.
void* LayerGraphs::create_marker() {
  static std::atomic<Size> layers = 0;
  const Size stride = ++layers * sizeof(float);
  return api_.view(inputs_context_.get(), activations_, 1, 1, 1, 1, stride, stride, stride, 0);
}

void* LayerGraphs::create_product(void* weights) {
  if (expert_ids_input_ != nullptr) {
    return api_.mul_mat_id(graphs_context_.get(), weights, activations_input_, expert_ids_input_);
  }
  void* const product = api_.mul_mat(graphs_context_.get(), weights, activations_input_);
  if (plan_.problem.layer.f32_accumulation) {
    api_.mul_mat_set_prec(product, GgmlApi::prec_f32);
  }
  return product;
}

const char* LayerGraphs::declined_operation() const {
  for (int index = 0; index < api_.graph_node_count(graphs_.front()); ++index) {
    void* const node = api_.graph_node(graphs_.front(), index);
    if (!api_.dev_supports_op(device_.handle(), node)) {
      return api_.op_description(node);
    }
  }
  return nullptr;
}

std::string LayerGraphs::weights_buffer() const {
  return text_or_empty(api_.buffer_name(weights_buffer_.get()));
}

void LayerGraphs::upload(const LayerInputs& inputs) {
  plan_.operands.weights.upload(api_, inputs.weights, weights_);
  upload_activations(inputs.activations);
  if (expert_ids_ != nullptr) {
    upload_expert_ids(inputs.expert_ids);
  }
}

void LayerGraphs::upload_activations(std::span<const float> activations) {
  plan_.operands.activations.upload(api_, std::as_bytes(activations), {&activations_, 1});
}

void LayerGraphs::upload_expert_ids(std::span<const std::int32_t> ids) {
  const Count experts = plan_.problem.layer.experts;
  const Count used = plan_.problem.layer.experts_used;
  const Count tokens = plan_.problem.shape.n;
  if (std::ssize(ids) != tokens * used ||
      std::ranges::any_of(ids, [&](std::int32_t id) { return id < 0 || id >= experts; })) {
    throw std::invalid_argument("each column of a layer's output needs the id of an expert");
  }
  std::vector<std::int32_t> rows(experts * tokens);
  for (Count token = 0; token < tokens; ++token) {
    std::ranges::copy(ids.subspan(token * used, used), rows.begin() + token * experts);
  }
  catching(api_.tensor_set,
           [&] { api_.tensor_set(expert_ids_, rows.data(), 0, std::span(rows).size_bytes()); });
}

void LayerGraphs::enqueue(Stream& stream, Count call) {
  if (staged_weights_ != nullptr) {  // As ggml's scheduler does it.
    stream.synchronize();
    catching(api_.tensor_copy,
             [&] { api_.tensor_copy(weights_[call % weights_.size()], staged_weights_); });
  }
  const int status = catching(api_.graph_compute_async, [&] {
    return api_.graph_compute_async(stream.handle(), graphs_[call],
                                    static_cast<int>(plan_.problem.shape.n));
  });
  if (status == GgmlApi::alloc_failed) {
    throw Unsupported(SkipReason::out_of_memory, "the backend ran out of memory during the call");
  }
  throw_if_failed(api_, api_.graph_compute_async.name, status);
}

}  // namespace gpuvet::ggml
