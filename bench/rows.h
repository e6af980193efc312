#pragma once

// What each sweep times.

#include <functional>
#include <vector>

#include "bench/workload.h"
#include "core/gemm_choice.h"
#include "results/result.h"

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
std::vector<Row> gemm_rows(const Engine& engine, Operands& operands, const Rig& rig,
                           const Target& target, const GemmChoice& choice);

/// Precondition: the target runs our own kernels.
std::vector<Row> occupancy_rows(const Engine& engine, Operands& operands, const Rig& rig);

/// Those that mean something on the target.
std::vector<Row> driver_rows(const Engine& engine, Operands& operands, const Rig& rig,
                             const Target& target, Seconds start_time);

/// The few rows of the driver and occupancy sweeps that a default `gpuvet run` adds to its GEMMs.
std::vector<Row> short_rows(const Engine& engine, Operands& operands, const Rig& rig,
                            const Target& target);

}  // namespace gpuvet::bench
