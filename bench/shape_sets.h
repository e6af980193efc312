#pragma once

#include <vector>

#include "core/gemm_choice.h"
#include "core/stack.h"

namespace gpuvet::bench {

/// Each once, type by type. `supported` matters only where the device chooses the types.
std::vector<GemmProblem> problems_of(const GemmChoice& choice, const Rig& rig,
                                     const std::vector<DType>& supported);

}  // namespace gpuvet::bench
