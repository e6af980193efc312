#pragma once

#include <vector>

#include "loaders/api/target.h"
#include "model/config/gemm_choice.h"

namespace gpuvet::bench {

/// The set's shapes, in f32. Empty for the default set, which depends on the device.
std::vector<GemmProblem> problems_in(ShapeSet set);

/// NVIDIA's GPUs have bf16 units from sm_80. Before that, cuBLAS converts to f32.
bool emulates_bf16(const DeviceStack& device_stack);

/// The problems to time, without duplicates and grouped by type. `target` and its `supported` types
/// affect only the defaults.
std::vector<GemmProblem> select_problems(const GemmChoice& choice, const DeviceStack& device_stack,
                                         const Target& target, const std::vector<DType>& supported);

}  // namespace gpuvet::bench
