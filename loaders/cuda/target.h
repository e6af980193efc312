#pragma once

#include "loaders/target.h"

namespace gpuvet {

Target cublas_target();
Target cublaslt_target();

}  // namespace gpuvet
