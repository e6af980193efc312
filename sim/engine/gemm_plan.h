#pragma once

#include "sim/engine/fault_script.h"
#include "sim/engine/gemm_call.h"
#include "sim/gemm/job.h"

namespace gpuvet::sim {

/// What a handle's modes and the call together allow a library to do.
struct Permissions {
  std::optional<int> f32_input_bits;  // Mantissa bits, if fewer than all will do.
  bool narrow_split_sums = false;
  bool atomics = true;
  std::optional<MatrixUnit> matrix_unit;
  bool fast_accumulation = false;  // FP8 sums may stay in the matrix unit for the whole of k.
};

/// The job that a correct library with the scenario's liberties makes of a valid call. Its matrices
/// point at the caller's addresses, or are null where the result does not depend on them.
GemmJob plan_job(const GemmCall& call, const Scenario& scenario, const Permissions& permissions,
                 const Strikes& strikes, const GemmFacts& facts);

/// Plays the liberty `chatter`.
void chatter_if_allowed(const Scenario& scenario, const char* call);

}  // namespace gpuvet::sim
