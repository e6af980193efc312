#if __has_include(<hip/hip_runtime_api.h>)

// NOLINTNEXTLINE(bugprone-reserved-identifier): HIP's switch for its C++ overloads
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>

#include "loaders/rocm/api/hip_api.h"
#include "tests/abi/same_abi.h"

using namespace gpuvet;
using namespace gpuvet::rocm;

#if HIP_VERSION_MAJOR >= 6
#undef hipGetDeviceProperties  // The header hides the plain one, which ROCm 5 proves.
GPUVET_CHECK_FIELD(Properties6, architecture, hipDeviceProp_tR0600, gcnArchName)
GPUVET_HIP_NEWER_CONSTANTS(GPUVET_CHECK_CONSTANT)
#else
GPUVET_CHECK_FIELD(Properties5, architecture, hipDeviceProp_t, gcnArchName)
#endif

GPUVET_HIP_FUNCTIONS(GPUVET_CHECK_FUNCTION)
GPUVET_HIP_CONSTANTS(GPUVET_CHECK_CONSTANT)
GPUVET_CHECK_FIELD(Uuid, digits, hipUUID, bytes)

#endif
