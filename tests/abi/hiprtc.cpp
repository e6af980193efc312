#if __has_include(<hip/hiprtc.h>)

#include <hip/hiprtc.h>

#include "loaders/rocm/api/hiprtc_api.h"
#include "tests/abi/same_abi.h"

GPUVET_HIPRTC_FUNCTIONS(GPUVET_CHECK_FUNCTION)

#endif
