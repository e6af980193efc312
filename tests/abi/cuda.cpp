#if __has_include(<cuda.h>)

#include <cuda.h>

#include "loaders/cuda/api/driver_api.h"
#include "tests/abi/same_abi.h"

using namespace gpuvet;
using namespace gpuvet::cuda;

template <>
inline constexpr bool abi_check::is_address<CUdeviceptr> = true;

// Newer headers rename these two. The driver still exports the plain names, with the same types.
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
decltype(cuEventElapsedTime_v2) cuEventElapsedTime;
#endif
#ifdef cuDeviceGetUuid
#undef cuDeviceGetUuid
decltype(cuDeviceGetUuid_v2) cuDeviceGetUuid;
#endif

GPUVET_CUDA_FUNCTIONS(GPUVET_CHECK_FUNCTION)
GPUVET_CUDA_CONSTANTS(GPUVET_CHECK_CONSTANT)
GPUVET_CHECK_FIELD(Uuid, bytes, CUuuid, bytes)

#if CUDA_VERSION >= 12050
GPUVET_CUDA_GREEN_CONSTANTS(GPUVET_CHECK_CONSTANT)
GPUVET_CHECK_FIELD(DeviceResource, multiprocessors, CUdevResource, sm.smCount)
static_assert(sizeof(DeviceResource) == sizeof(CUdevResource), "a split fills an array of them");
#endif

#endif
