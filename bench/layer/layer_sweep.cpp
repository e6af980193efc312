#include "bench/layer/layer_sweep.h"

#include "bench/layer/layer_choice.h"
#include "bench/layer/layer_workload.h"
#include "model/problem_id.h"

namespace gpuvet::bench {

Benchmark layer_benchmark(const DeviceContext& context, const DeviceInfo& device, CacheMode cache,
                          const GemmProblem& problem) {
  const std::string dtype(name_of(problem.dtype));
  Measurement description{
      .check = {.id = std::string(gemm_prefix) + problem_id(problem), .gemm_type = dtype},
      .dtype = dtype,
      .shape = to_string(problem.shape),
      .flops = problem.flops()};
  if (!is_weight_type(problem.dtype)) {
    return not_applicable(std::move(description), why_unsuited(problem));
  }
  const std::optional<LayerCopies> cold =
      wants_cold_cache(cache, device) ? cold_copies(problem, device.memory_bytes) : std::nullopt;
  const LayerCopies copies = cold.value_or(warm_copies(problem));
  description.cache_mode = name_of(cold ? CacheMode::cold : CacheMode::warm);
  description.bytes = static_cast<std::int64_t>(std::min(layer_bytes_moved(problem), 0x1p62));
  description.inputs = "model-like";
  description.operands = "host";
  return {.description = std::move(description),
          .make_workload =
              [&context, problem, copies](std::uint64_t seed) {
                return std::make_unique<LayerWorkload>(
                    context.site(), context.create_layer(problem, copies), problem, copies, seed);
              },
          .timer = Timer::synchronized};
}

std::vector<Benchmark> layer_sweep(const DeviceContext& context, const DeviceInfo& device,
                                   const RunConfig& config) {
  if (config.sweep_kind() == SweepKind::driver) {
    return {not_applicable({.check = {"driver/init"}}, "ggml's targets have no driver sweep")};
  }
  const CacheMode cache = config.gemm_choice().cache;
  std::vector<Benchmark> sweep;
  for (const GemmProblem& problem : select_layers(config, device.kind)) {
    sweep.push_back(layer_benchmark(context, device, cache, problem));
  }
  return sweep;
}

}  // namespace gpuvet::bench
