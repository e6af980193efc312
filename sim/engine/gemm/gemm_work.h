#pragma once

// The steps shared by the GEMMs of all the GPU libraries.

#include "sim/engine/dispatch.h"
#include "sim/engine/gemm/blas_modes.h"

namespace gpuvet::sim::engine {

/// The requirements and relative run time of a cuBLASLt or hipBLASLt algorithm.
struct KernelTraits {
  double time_factor = 1;
  std::uintptr_t alignment = 1;
  void* workspace = nullptr;
  std::size_t workspace_bytes = 0;
};

/// Throws Misuse unless the handle was created on the current device.
BlasContext& current_context(Machine& machine, BlasHandle handle);

/// Aborts if rocBLAS has no kernels for the device, as the real library does at its first GEMM.
void require_kernels(const Scenario& scenario, int device);

/// Adds the call to the history. Accepts an invalid handle, which the call's body reports.
GemmInfo record_gemm(Machine& machine, BlasHandle handle, const GemmCall& arguments);

/// True if the layout is one that the vendors' fast int8 kernels accept.
bool suits_int8_kernels(const GemmCall& call);

/// Queues the job on the handle's stream.
void submit_gemm(const Call& call, Machine& machine, const BlasContext& context, const GemmJob& job,
                 const ActiveFaults& faults, const KernelTraits& kernel = {});

}  // namespace gpuvet::sim::engine
