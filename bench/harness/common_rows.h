#pragma once

// What several sweeps share.

#include "bench/harness/rows.h"

namespace gpuvet::bench {

/// Enough work to fill the device and to overflow its caches; a simulated one has neither.
struct Scale {
  std::int64_t gemm_size;
  std::int64_t buffer_bytes;
  std::int64_t threads;  // A multiple of every block size.
  int steps;
};

Scale scale_of(const GemmContext& engine, const DeviceStack& device_stack);

Measurement describe_gemm(std::string id, const GemmProblem& problem, const Operands& operands);

/// Precondition, for both: the target runs our own kernels.
Row copy_row(const std::string& id, const GemmContext& engine, Operands& operands,
             const Scale& scale);
Row fma_row(const std::string& id, const GemmContext& engine, const Scale& scale);

}  // namespace gpuvet::bench
