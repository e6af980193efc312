#pragma once

// Probes of a device's peak bandwidth and f32 rate. The target must run gpuvet's own kernels.

#include "bench/harness/benchmark.h"

namespace gpuvet::bench {

Benchmark copy_benchmark(const std::string& id, const DeviceContext& context, Operands& operands,
                         const WorkSize& size);
Benchmark fma_benchmark(const std::string& id, const DeviceContext& context, const WorkSize& size);

}  // namespace gpuvet::bench
