#pragma once

#include "loaders/api/target.h"

namespace gpuvet {

/// The targets that run a user's GEMM through gemm.h. Each uses the devices of one of `targets`.
std::vector<Target> custom_targets(const std::vector<Target>& targets);

}  // namespace gpuvet
