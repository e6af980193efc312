#pragma once

// What each sweep times.

#include <functional>
#include <vector>

#include "bench/workload.h"
#include "results/result.h"

namespace gpuvet::bench {

struct Row {
  Measurement description;  // Its id, and the work of one call.
  /// Throws what a workload does.
  std::function<std::unique_ptr<Workload>(std::uint64_t seed)> prepare;
};

// The engine must outlive the rows.

std::vector<Row> gemm_rows(const Engine& engine, const std::vector<Shape>& shapes,
                           const std::vector<DType>& dtypes);

/// Precondition, for both: the target runs our own kernels.
std::vector<Row> occupancy_rows(const Engine& engine, const Rig& rig);
std::vector<Row> driver_rows(const Engine& engine, const Rig& rig);

}  // namespace gpuvet::bench
