#if __has_include(<cublasLt.h>)

#include <cublasLt.h>

#include "loaders/cuda/api/cublaslt_api.h"
#include "tests/abi/same_abi.h"

using namespace gpuvet;
using namespace gpuvet::cuda;

GPUVET_CUBLASLT_FUNCTIONS(GPUVET_CHECK_FUNCTION)
GPUVET_CUBLASLT_CONSTANTS(GPUVET_CHECK_CONSTANT)
GPUVET_CUBLAS_CONSTANTS(GPUVET_CHECK_CONSTANT)

// They come in an array, so there may be no room to spare.
static_assert(sizeof(CublasLtSuggestion) == sizeof(cublasLtMatmulHeuristicResult_t));
GPUVET_CHECK_FIELD(CublasLtSuggestion, algorithm, cublasLtMatmulHeuristicResult_t, algo)
GPUVET_CHECK_FIELD(CublasLtSuggestion, workspace_bytes, cublasLtMatmulHeuristicResult_t,
                   workspaceSize)
GPUVET_CHECK_FIELD(CublasLtSuggestion, status, cublasLtMatmulHeuristicResult_t, state)

#endif
