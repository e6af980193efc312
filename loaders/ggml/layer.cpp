#include "loaders/ggml/layer.h"

#include <optional>
#include <utility>

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/ggml/layer_graphs.h"

namespace gpuvet::ggml {
namespace {

/// Leaves room for the backend's own allocations.
constexpr double share_of_memory_for_layer = 0.9;

/// No backend's matrix-vector kernels take more columns. Its other kernels may convert the weights.
constexpr Count most_vector_columns = 8;

/// CUDA rounds each device's share of split weights down to this many rows, and aborts if that
/// leaves the first device none.
constexpr double split_granule = 128;

void require_applicable(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw NotApplicable(otherwise);
  }
}

/// Refuses what ggml asserts on, although supports_op() may accept it.
void require_preconditions(const BackendDevice& device, const GemmProblem& problem) {
  require_applicable(problem.dtype != DType::mxfp4 || device.api().has_mxfp4(),
                     "this release of ggml has no mxfp4");
  if (problem.layer.experts > 0) {
    require_applicable(!problem.layer.f32_accumulation,
                       "ggml cannot set the precision of a layer with experts");
    require_applicable(device.is_host() || problem.shape.k % 2 == 0,
                       "ggml's GPU kernels for experts need an even k");
  }
}

/// A backend aborts if it runs out of memory during a call, and so does a split buffer at once.
void require_memory(const BackendDevice& device, const LayerPlan& plan) {
  const auto require = [&](const char* what, double needed, Size free) {
    const double usable = share_of_memory_for_layer * static_cast<double>(free);
    if (needed > usable) {
      throw Unsupported(
          SkipReason::out_of_memory,
          fmt::format("{} needs {} of {}, and {} can be used", to_string(plan.problem.shape),
                      format_bytes(needed), what, format_bytes(usable)));
    }
  };
  const GemmProblem& problem = plan.problem;
  const LayerOperand& weights = plan.operands.weights;
  const double all_weights = static_cast<double>(plan.copies.weights) * weights.bytes();
  const bool is_pinned = problem.layer.placement == WeightPlacement::pinned_host;
  if (is_pinned) {
    require("host memory", all_weights, available_memory_bytes());
  }

  const double output =
      LayerOutputs::bytes_of_one(problem.flops() / 2 / static_cast<double>(problem.shape.k));
  const double activations = plan.operands.activations.bytes();
  double scratch = activations + output;
  if (!device.is_cpu_backend() && problem.shape.n > most_vector_columns &&
      problem.dtype != DType::f32_weights) {  // Experts are converted one at a time.
    scratch += sizeof(float) * static_cast<double>(problem.shape.m * problem.shape.k) *
               static_cast<double>(problem.layer.experts > 0 ? 1 : weights.source.batch);
  }
  require("device memory",
          (is_pinned ? weights.bytes() : all_weights) + activations + scratch +
              static_cast<double>(plan.copies.outputs) * output,
          device.memory_limits().free_bytes);
}

/// ggml divides the rows in proportion to the devices' memory.
double rows_on_first_device(const BackendDevice& first, Count rows) {
  const GgmlApi& api = first.api();
  const auto memory_of = [&](void* device) {
    Size free = 0;
    Size total = 0;
    api.dev_memory(device, &free, &total);
    return static_cast<double>(total);
  };
  void* const registry = api.dev_reg(first.handle());
  double all_memory = 0;
  for (Size index = 0; index < api.reg_dev_count(registry); ++index) {
    all_memory += memory_of(api.reg_dev_get(registry, index));
  }
  return static_cast<double>(rows) * memory_of(first.handle()) / all_memory;
}

void* split_buffer_type(const BackendDevice& device, const LayerPlan& plan) {
  const GgmlApi& api = device.api();
  const auto get = device.extension<GetSplitBufferType>("ggml_backend_split_buffer_type");
  require_applicable(static_cast<bool>(get), "the backend cannot split weights over devices");
  require_applicable(plan.operands.weights.is_direct() && plan.problem.batch == 1 &&
                         plan.problem.layer.experts == 0,
                     "ggml splits only one matrix of weights, with no padding or transpose");
  // SYCL's function lacks the first parameter, and would take any other index for a pointer.
  require_applicable(api.reg_dev_get(api.dev_reg(device.handle()), 0) == device.handle(),
                     "split weights use every device, and are tested with the first");
  require_applicable(rows_on_first_device(device, plan.problem.shape.m) >= split_granule,
                     "the layer has too few rows to split over these devices");
  void* const buffer_type = get(0, nullptr);
  require_applicable(buffer_type != nullptr && api.dev_supports_buft(device.handle(), buffer_type),
                     "the backend says that it cannot use its split buffers");
  return buffer_type;
}

/// The buffer types to try for the weights, in the order of llama.cpp's loader.
std::vector<void*> buffer_types_for(const BackendDevice& device, const LayerPlan& plan) {
  const LayerOptions& layer = plan.problem.layer;
  if (layer.placement == WeightPlacement::split) {
    return {split_buffer_type(device, plan)};
  }
  if (layer.placement == WeightPlacement::pinned_host) {
    void* const pinned = device.api().dev_host_buffer_type(device.handle());
    require_applicable(pinned != nullptr, "the backend has no pinned host memory");
    return {pinned};
  }
  std::vector<void*> types;
  const auto get_extra = device.extension<GetExtraBufferTypes>("ggml_backend_dev_get_extra_bufts");
  // Repacked weights can be neither viewed nor copied, and their kernels assert on four dimensions.
  if (layer.placement == WeightPlacement::preferred && device.is_cpu_backend() && get_extra &&
      plan.operands.weights.is_direct() && layer.sequences == 1) {
    for (void** type = get_extra(device.handle()); type != nullptr && *type != nullptr; ++type) {
      types.push_back(*type);
    }
  }
  types.push_back(device.buffer_type());
  return types;
}

class GraphLayer final : public Layer {
 public:
  GraphLayer(BackendDevice& device, Stream& stream, LayerPlan plan,
             const std::vector<void*>& buffer_types)
      : device_(device),
        stream_(stream),
        plan_(std::move(plan)),
        outputs_(device, stream, plan_.copies.outputs, plan_.problem.view_d().extent()),
        wait_(stream) {
    const auto try_type = [&](void* type) {
      buffer_type_ = type;
      return graphs_.emplace(device, plan_, type, outputs_).declined_operation();
    };
    const char* declined = try_type(buffer_types.front());
    for (std::size_t i = 1; i < buffer_types.size() && declined != nullptr; ++i) {
      declined = try_type(buffer_types[i]);
    }
    if (declined != nullptr) {
      throw Unsupported(SkipReason::declined,
                        fmt::format("the backend does not support this {}, so llama.cpp would run "
                                    "it on the CPU instead",
                                    declined));
    }
    // SYCL rearranges the weights for a few tokens, and would misread the next call's copy.
    require_applicable(plan_.problem.layer.placement != WeightPlacement::pinned_host ||
                           graphs_->is_worth_offloading(),
                       "for so few tokens, llama.cpp runs weights in host memory on the CPU");
  }

  void upload(const LayerInputs& inputs) override {
    stream_.synchronize();
    if (std::exchange(has_inputs_, true)) {
      graphs_.emplace(device_, plan_, buffer_type_, outputs_);
    }
    graphs_->upload(inputs);
  }
  void upload_activations(std::span<const float> activations) override {
    stream_.synchronize();
    graphs_->upload_activations(activations);
  }
  void enqueue(std::int64_t call) override { graphs_->enqueue(stream_, call); }
  void poison_outputs() override { outputs_.poison(); }
  std::vector<float> download(std::int64_t output) override { return outputs_.download(output); }
  bool has_intact_guards() override { return outputs_.has_intact_guards(); }
  std::string weights_buffer() const override { return graphs_->weights_buffer(); }

 private:
  const BackendDevice& device_;
  Stream& stream_;
  LayerPlan plan_;
  LayerOutputs outputs_;
  void* buffer_type_ = nullptr;
  std::optional<LayerGraphs> graphs_;
  bool has_inputs_ = false;
  ScopedWait wait_;  // Last, so that it waits before any memory is freed.
};

}  // namespace

std::unique_ptr<Layer> create_layer(const DeviceSite& site, const GemmProblem& problem,
                                    const LayerCopies& copies) {
  auto& device = static_cast<BackendDevice&>(site.device);
  require_preconditions(device, problem);
  LayerPlan plan{problem, copies, describe_operands(problem, device)};
  const std::vector<void*> buffer_types = buffer_types_for(device, plan);
  require_memory(device, plan);
  return std::make_unique<GraphLayer>(device, site.stream, std::move(plan), buffer_types);
}

}  // namespace gpuvet::ggml
