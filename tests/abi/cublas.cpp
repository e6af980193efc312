#if __has_include(<cublas_v2.h>)

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <driver_types.h>

// As C, since for C++ the header overloads cublasGemmEx with a form that is not exported.
#pragma push_macro("__cplusplus")
#pragma GCC diagnostic ignored "-Wbuiltin-macro-redefined"
#undef __cplusplus
extern "C" {
#include <cublas_v2.h>
}
#pragma pop_macro("__cplusplus")

#include "loaders/cuda/api/cublas_api.h"
#include "tests/abi/same_abi.h"

using namespace gpuvet;
using namespace gpuvet::cuda;

GPUVET_CUBLAS_FUNCTIONS(GPUVET_CHECK_FUNCTION)
GPUVET_CUBLAS_CONSTANTS(GPUVET_CHECK_CONSTANT)

#endif
