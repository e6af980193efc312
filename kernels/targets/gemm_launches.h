#pragma once

// Launch geometry for each GEMM kernel. The problem must be column-major and not empty.

#include "kernels/catalog.h"
#include "loaders/api/kernel_device.h"
#include "model/gemm_problem.h"

namespace gpuvet::kernels {

/// The arguments that all the GEMM kernels take.
struct GemmCall {
  GemmProblem problem;
  void* a;
  void* b;
  void* c;
};

void launch_tiles(Kernel& kernel, Stream& stream, const GemmCall& call, const Tile& tile);
void launch_small(Kernel& kernel, Stream& stream, const GemmCall& call, int threads);
void launch_vectors(Kernel& kernel, Stream& stream, const GemmCall& call,
                    const Processor& processor, const DeviceLimits& limits);

}  // namespace gpuvet::kernels
