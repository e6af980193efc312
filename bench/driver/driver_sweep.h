#pragma once

// The costs around a GEMM: start-up, launches, allocations and transfers.

#include "bench/harness/benchmark.h"

namespace gpuvet::bench {

/// The benchmarks below, where they apply to the target. `init_time` is how long this process
/// took from opening the first library until the context was ready.
std::vector<Benchmark> driver_sweep(const GemmContext& context, Operands& operands,
                                    const DeviceStack& device_stack, const Target& target,
                                    Seconds init_time);

std::vector<Benchmark> memory_benchmarks(const DeviceContext& context, std::int64_t bytes);
Benchmark init_benchmark(const GemmContext& context, Seconds init_time);
Benchmark create_handle_benchmark(const DeviceContext& context);
Benchmark gemm_latency_benchmark(const GemmContext& context, Operands& operands);
Benchmark linear_layer_benchmark(const GemmContext& context, Shape shape);

// The rest need a target that runs gpuvet's own kernels.
enum class Image { compiled, ptx };
Benchmark load_module_benchmark(const DeviceContext& context, Image image);
std::vector<Benchmark> launch_benchmarks(const DeviceContext& context);

}  // namespace gpuvet::bench
