#pragma once

#include "loaders/api/target.h"

namespace gpuvet {

Target cublas_target();
Target cublaslt_target();

}  // namespace gpuvet
