#pragma once

// What each sweep times.

#include <functional>
#include <vector>

#include "bench/harness/workload.h"
#include "model/config/gemm_choice.h"
#include "model/result/result.h"

namespace gpuvet::bench {

struct Row {
  Measurement description;  // Its id, and the work of one call.
  /// Throws what a workload does.
  std::function<std::unique_ptr<Workload>(std::uint64_t seed)> prepare;
  Timer timer = Timer::held_events;
  bool once_a_process = false;
  /// Of a plain GEMM row: what the target's library is asked for.
  std::optional<GemmProblem> problem;
};

// The engine and the operands must outlive the rows.

/// Sets of shapes on our own kernels are followed by the probes that measure the roofs.
std::vector<Row> gemm_rows(const GemmContext& engine, Operands& operands,
                           const DeviceStack& device_stack, const Target& target,
                           const GemmChoice& choice);

/// Precondition: the target runs our own kernels.
std::vector<Row> occupancy_rows(const GemmContext& engine, Operands& operands,
                                const DeviceStack& device_stack);

/// Those that mean something on the target.
std::vector<Row> driver_rows(const GemmContext& engine, Operands& operands,
                             const DeviceStack& device_stack, const Target& target,
                             Seconds start_time);

/// The few rows of the driver and occupancy sweeps that a default `gpuvet run` adds to its GEMMs.
std::vector<Row> short_rows(const GemmContext& engine, Operands& operands,
                            const DeviceStack& device_stack, const Target& target);

}  // namespace gpuvet::bench
