#pragma once

#include <vector>

#include "loaders/api/target.h"
#include "model/config/gemm_choice.h"

namespace gpuvet::bench {

/// Each once, type by type. `target` and its `supported` types matter only for the defaults.
std::vector<GemmProblem> problems_of(const GemmChoice& choice, const DeviceStack& device_stack,
                                     const Target& target, const std::vector<DType>& supported);

}  // namespace gpuvet::bench
