#pragma once

#include "loaders/api/target.h"

namespace gpuvet {

Target rocblas_target();
Target hipblaslt_target();

}  // namespace gpuvet
