#pragma once

#include "loaders/api/target.h"

namespace gpuvet {

Target tile_cuda_target();
Target tile_hip_target();
Target tile_opencl_target();

}  // namespace gpuvet
