#pragma once

// Our own GEMM, in other forms than the target's.

#include "bench/harness/workload.h"
#include "kernels/targets/kernel_backend.h"

namespace gpuvet::bench {

/// With several `parts`, it runs in a green context of that fraction of the multiprocessors, and
/// the host makes its operands: the kernels behind `operands` belong to another context.
std::unique_ptr<Workload> make_tuned_gemm(const GemmContext& engine, Operands& operands,
                                          const kernels::Tuning& tuning, unsigned parts,
                                          const GemmProblem& problem, std::uint64_t seed);

}  // namespace gpuvet::bench
