#if __has_include(<cuda_runtime_api.h>)

#include <cuda_runtime_api.h>

#include "loaders/cuda/api/cudart_api.h"
#include "loaders/cuda/api/driver_api.h"
#include "tests/abi/same_abi.h"

using namespace gpuvet::cuda;

// CUDA 12 renames it, but still exports the plain name. That fills the struct of CUDA 11, whose
// start is the same.
#ifdef cudaGetDeviceProperties
#undef cudaGetDeviceProperties
decltype(cudaGetDeviceProperties_v2) cudaGetDeviceProperties;
#endif

GPUVET_CUDART_FUNCTIONS(GPUVET_CHECK_FUNCTION)
GPUVET_CUDART_CONSTANTS(GPUVET_CHECK_CONSTANT)
GPUVET_CHECK_FIELD(DeviceProperties, name, cudaDeviceProp, name)
GPUVET_CHECK_FIELD(DeviceProperties, uuid, cudaDeviceProp, uuid)
GPUVET_CHECK_FIELD(DeviceProperties, total_memory, cudaDeviceProp, totalGlobalMem)

// The runtime's failed start is diagnosed by the driver's numbers.
static_assert(cudaErrorStubLibrary == DriverApi::stub_library);
static_assert(cudaErrorNoDevice == DriverApi::no_device);
static_assert(cudaErrorSystemNotReady == DriverApi::system_not_ready);
static_assert(cudaErrorSystemDriverMismatch == DriverApi::driver_mismatch);
static_assert(cudaErrorCompatNotSupportedOnDevice == DriverApi::compat_not_supported);

#endif
