#pragma once

#include "loaders/api/target.h"

namespace gpuvet {

Target openblas_target();
Target blis_target();
Target mkl_target();
/// Any library with the CBLAS or the Fortran interface.
Target blas_target();

}  // namespace gpuvet
