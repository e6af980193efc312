// Compares gpuvet's time for a layer with a bare loop around ggml_backend_graph_compute(), by
// alternating between the two. The loop shares only its input values with gpuvet.
//   layer_overhead INSTALL [TARGET [PLACEMENTS]]

#include <fmt/format.h>

#include "bench/figures/overhead_ratios.h"
#include "bench/layer/layer_sweep.h"
#include "core/os/shared_library.h"
#include "core/text/text.h"
#include "model/problem_id.h"
#include "reference/layer/layer_test_data.h"
#include "worker/registry.h"

namespace gpuvet::bench {
namespace {

constexpr int samples_per_placement = 4;

/// Calls ggml's functions by name. Each argument must have the parameter's own type.
class Ggml {
 public:
  explicit Ggml(const fs::path& library) : library_(library) {}

  template <class Result, class... Args>
  Result (*find(const char* name) const)(Args...) {
    void* const function = library_.symbol(name);
    if (function == nullptr) {
      throw std::runtime_error(fmt::format("ggml has no {}", name));
    }
    return reinterpret_cast<Result (*)(Args...)>(function);
  }

  template <class Result = void*, class... Args>
  Result call(const char* name, Args... args) const {
    return find<Result, Args...>(name)(args...);
  }

 private:
  SharedLibrary library_;
};

/// One layer, set up as ggml's examples do it. It runs on gpuvet's ggml_backend_t, so that both
/// sides have the same threads.
class BareLayer {
 public:
  BareLayer(const Ggml& ggml, void* backend, const GemmProblem& problem,
            const std::string& buffer_name)
      : ggml_(ggml), backend_(backend) {
    const auto [m, n, k] = problem.shape;
    void* const weights_context = new_context();
    void* const context = new_context();
    void* const weights = ggml.call("ggml_new_tensor_2d", weights_context,
                                    weight_format_of(problem.dtype).ggml_type, k, m);
    void* const activations = ggml.call("ggml_new_tensor_2d", context, /*GGML_TYPE_F32*/ 0, k, n);
    graph_ = ggml.call("ggml_new_graph", context);
    ggml.call<void>("ggml_build_forward_expand", graph_,
                    ggml.call("ggml_mul_mat", context, weights, activations));
    own_buffer(ggml.call("ggml_backend_alloc_ctx_tensors_from_buft", weights_context,
                         buffer_type_named(buffer_name)));
    own_buffer(ggml.call("ggml_backend_alloc_ctx_tensors", context, backend));
    const LayerTestData data(problem, LayerValues::reals, 1);
    set(weights, std::as_bytes(std::span(data.inputs().weights)));
    set(activations, std::as_bytes(std::span(data.inputs().activations)));
  }

  double time_nanoseconds(std::int64_t calls) const {
    const auto compute = ggml_.find<int, void*, void*>("ggml_backend_graph_compute");
    int status = compute(backend_, graph_);
    const Stopwatch watch;
    for (std::int64_t i = 0; i < calls; ++i) {
      status |= compute(backend_, graph_);
    }
    const Seconds time = watch.elapsed();
    if (status != 0) {
      throw std::runtime_error("ggml_backend_graph_compute failed");
    }
    return time.count() * 1e9 / static_cast<double>(calls);
  }

 private:
  void* new_context() {
    struct InitParams {
      std::size_t mem_size = 1 << 20;
      void* mem_buffer = nullptr;
      bool no_alloc = true;
    };
    void* const context = ggml_.call("ggml_init", InitParams{});
    return owned_.emplace_back(context, ggml_.find<void, void*>("ggml_free")).get();
  }

  void own_buffer(void* buffer) {
    if (buffer == nullptr) {
      throw std::runtime_error("ggml could not allocate a buffer");
    }
    owned_.emplace_back(buffer, ggml_.find<void, void*>("ggml_backend_buffer_free"));
  }

  /// The device's extra buffer type of that name, such as CPU_REPACK, or else its ordinary one.
  void* buffer_type_named(const std::string& name) const {
    void* const device = ggml_.call("ggml_backend_get_device", backend_);
    const auto get_extra = reinterpret_cast<void** (*)(void*)>(ggml_.call(
        "ggml_backend_reg_get_proc_address", ggml_.call("ggml_backend_dev_backend_reg", device),
        "ggml_backend_dev_get_extra_bufts"));
    for (void** type = get_extra != nullptr ? get_extra(device) : nullptr;
         type != nullptr && *type != nullptr; ++type) {
      if (name == ggml_.call<const char*>("ggml_backend_buft_name", *type)) {
        return *type;
      }
    }
    return ggml_.call("ggml_backend_dev_buffer_type", device);
  }

  void set(void* tensor, std::span<const std::byte> bytes) const {
    ggml_.call<void>("ggml_backend_tensor_set", tensor, static_cast<const void*>(bytes.data()),
                     std::size_t{0}, bytes.size());
  }

  const Ggml& ggml_;
  void* backend_;
  void* graph_ = nullptr;
  std::vector<Resource> owned_;
};

/// Each placement allocates new buffers, because their addresses shift a time by a few percent.
void compare_layer(const GemmProblem& problem, std::int64_t placements, const Ggml& ggml,
                   const DeviceContext& context, const DeviceInfo& device) {
  const Benchmark benchmark = layer_benchmark(context, device, CacheMode::warm, problem);
  OverheadRatios ratios;
  std::string buffer;
  Seconds check_time{};
  for (std::int64_t placement = 0; placement < placements; ++placement) {
    Sampler sampler(
        benchmark.make_workload(1),
        {.timer = benchmark.timer, .method = burst, .is_on_host = device.kind == DeviceKind::cpu},
        check_time);
    buffer = sampler.algorithm().value().name;
    const BareLayer bare(ggml, context.stream().handle(), problem, buffer);
    ratios.add_placement(sampler, bare, samples_per_placement);
  }
  ratios.print(fmt::format("{} in {}", problem_id(problem), buffer));
}

ExitCode measure_layer_overhead(const std::vector<std::string>& args) {
  const std::int64_t placements = args.size() > 3 ? parse_integer(args[3]).value_or(0) : 40;
  if (args.size() < 2 || placements < 2) {
    throw UsageError(
        "usage: layer_overhead INSTALL [TARGET [PLACEMENTS]], with 2 or more placements");
  }
  const LoadContext load_context{current_environment(), fs::absolute(args[1])};
  const std::unique_ptr<Backend> backend =
      target_named(args.size() > 2 ? args[2] : "ggml-cpu").load(load_context);
  const DeviceStack device_stack = backend->device_stacks().front();
  const DeviceContext context(*backend, 0);
  const Ggml ggml(device_stack.stack.libraries.front().path);
  for (const DType dtype : {DType::f16_weights, DType::q4_0, DType::q4_k, DType::q8_0}) {
    for (const Shape shape :
         {Shape{512, 1, 1024}, {256, 8, 512}, {128, 64, 256}, {4096, 1, 4096}}) {
      compare_layer(tight_layer(dtype, shape), placements, ggml, context, device_stack.device);
    }
  }
  return ExitCode::ok;
}

}  // namespace
}  // namespace gpuvet::bench

int main(int argc, char** argv) {
  return gpuvet::run_main(
      "layer_overhead", [&] { return gpuvet::bench::measure_layer_overhead({argv, argv + argc}); });
}
