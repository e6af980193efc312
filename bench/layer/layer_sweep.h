#pragma once

#include "bench/harness/benchmark.h"
#include "loaders/api/device_context.h"

namespace gpuvet::bench {

/// What a target that runs layers has in place of the other sweeps.
std::vector<Benchmark> layer_sweep(const DeviceContext& context, const DeviceInfo& device,
                                   const RunConfig& config);

/// If `problem` is not a layer, the benchmark is not applicable.
Benchmark layer_benchmark(const DeviceContext& context, const DeviceInfo& device, CacheMode cache,
                          const GemmProblem& problem);

}  // namespace gpuvet::bench
