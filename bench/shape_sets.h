#pragma once

#include <vector>

#include "core/gemm_choice.h"
#include "loaders/target.h"

namespace gpuvet::bench {

/// Each once, type by type. `target` and its `supported` types matter only for the defaults.
std::vector<GemmProblem> problems_of(const GemmChoice& choice, const Rig& rig, const Target& target,
                                     const std::vector<DType>& supported);

}  // namespace gpuvet::bench
