#pragma once

// How speed depends on occupancy. The target must run gpuvet's own kernels.

#include "bench/harness/benchmark.h"
#include "core/lists.h"

namespace gpuvet::bench {

/// A latency-bound kernel, with each block size, amount of shared memory and register count.
std::vector<Benchmark> pointer_chase_benchmarks(const DeviceContext& context, const WorkSize& size);

/// gpuvet's GEMM with each tile and register cap, and on parts of the GPU. Empty on a CPU.
std::vector<Benchmark> tuned_gemm_benchmarks(const DeviceContext& context, Operands& operands,
                                             const WorkSize& size);

inline std::vector<Benchmark> occupancy_sweep(const DeviceContext& context, Operands& operands,
                                              const DeviceStack& device_stack) {
  const WorkSize size = work_size_for(context, device_stack);
  std::vector<Benchmark> sweep = pointer_chase_benchmarks(context, size);
  append_all(sweep, tuned_gemm_benchmarks(context, operands, size));
  return sweep;
}

}  // namespace gpuvet::bench
