#pragma once

#include "loaders/api/target.h"

namespace gpuvet {

/// The targets that run gpuvet's own kernels: one for each platform that can.
std::vector<Target> tile_targets();

Target tile_opencl_target();

}  // namespace gpuvet
