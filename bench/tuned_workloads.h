#pragma once

// Our own GEMM, in other forms than the target's.

#include "bench/workload.h"
#include "kernels/targets/kernel_backend.h"

namespace gpuvet::bench {

/// With several `parts`, it runs in a green context of that fraction of the multiprocessors.
std::unique_ptr<Workload> make_tuned_gemm(const Engine& engine, const kernels::Tuning& tuning,
                                          unsigned parts, const GemmProblem& problem,
                                          std::uint64_t seed);

}  // namespace gpuvet::bench
