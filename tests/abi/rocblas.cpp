#if __has_include(<rocblas/rocblas.h>)

#include <rocblas/rocblas.h>

#include "loaders/rocm/api/rocblas_api.h"
#include "tests/abi/same_abi.h"

using namespace gpuvet;
using namespace gpuvet::rocm;

GPUVET_ROCBLAS_FUNCTIONS(GPUVET_CHECK_FUNCTION)
GPUVET_ROCBLAS_CONSTANTS(GPUVET_CHECK_CONSTANT)

#endif
