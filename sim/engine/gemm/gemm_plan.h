#pragma once

#include "sim/engine/gemm_call.h"
#include "sim/engine/state/fault_script.h"
#include "sim/gemm/compute/job.h"

namespace gpuvet::sim {

/// The numerical shortcuts that a handle's modes and a call's arguments permit.
struct Permissions {
  std::optional<int> f32_input_bits;  // The mantissa bits to keep, if f32 inputs may be rounded.
  bool narrow_reduction = false;
  bool atomics = true;
  std::optional<MatrixUnit> matrix_unit;
  bool fast_accumulation = false;  // FP8 accumulators are never promoted to f32.
};

/// Returns the job that a correct library with the scenario's allowed behaviours runs for a valid
/// call. Its matrices hold the caller's addresses, or null if the result does not depend on them.
GemmJob plan_job(const GemmCall& call, const Scenario& scenario, const Permissions& permissions,
                 const ActiveFaults& faults, const GemmInfo& info);

}  // namespace gpuvet::sim
