#if __has_include(<nvrtc.h>)

#include <nvrtc.h>

#include "loaders/cuda/api/nvrtc_api.h"
#include "tests/abi/same_abi.h"

GPUVET_NVRTC_FUNCTIONS(GPUVET_CHECK_FUNCTION)

#endif
