#pragma once

// The steps that the GEMMs of all the GPU libraries share.

#include "sim/engine/blas_modes.h"
#include "sim/engine/dispatch.h"

namespace gpuvet::sim::engine {

/// What an Lt library's algorithm asks for, and how fast it is.
struct KernelTraits {
  double slowness = 1;
  std::uintptr_t alignment = 1;
  void* workspace = nullptr;
  std::size_t workspace_bytes = 0;
};

/// A handle works only while the device that it was created on is current.
BlasContext& current_context(Machine& machine, BlasHandle handle);

/// rocBLAS looks for its kernels only when it first needs one, and does not survive their absence.
void require_kernels(const Scenario& scenario, int device);

/// The handle may be bad, which the call itself reports.
GemmFacts record_gemm(Machine& machine, BlasHandle handle, const GemmCall& arguments);

/// The layouts that the vendors' fast integer kernels take.
bool suits_int8_kernels(const GemmCall& call);

/// On the context's stream.
void submit_gemm(const Call& call, Machine& machine, const BlasContext& context, const GemmJob& job,
                 const Strikes& strikes, const KernelTraits& kernel = {});

}  // namespace gpuvet::sim::engine
