#include "sim/facades/facade.h"

// The real driver exports these old names, but cuda.h maps every call to the _v2 name.
#define GPUVET_SIM_OLD_ABI(name)                                     \
  GPUVET_SIM_EXPORT int name() {                                     \
    return engine::trap(driver_call(#name), old_abi_message).code(); \
  }

namespace gpuvet::sim {

GPUVET_SIM_OLD_ABI(cuDeviceTotalMem)
GPUVET_SIM_OLD_ABI(cuDevicePrimaryCtxRelease)
GPUVET_SIM_OLD_ABI(cuDevicePrimaryCtxReset)
GPUVET_SIM_OLD_ABI(cuCtxCreate)
GPUVET_SIM_OLD_ABI(cuCtxDestroy)
GPUVET_SIM_OLD_ABI(cuCtxPushCurrent)
GPUVET_SIM_OLD_ABI(cuCtxPopCurrent)
GPUVET_SIM_OLD_ABI(cuMemGetInfo)
GPUVET_SIM_OLD_ABI(cuMemAlloc)
GPUVET_SIM_OLD_ABI(cuMemFree)
GPUVET_SIM_OLD_ABI(cuMemAllocHost)
GPUVET_SIM_OLD_ABI(cuMemHostRegister)
GPUVET_SIM_OLD_ABI(cuMemHostGetDevicePointer)
GPUVET_SIM_OLD_ABI(cuMemcpyHtoD)
GPUVET_SIM_OLD_ABI(cuMemcpyDtoH)
GPUVET_SIM_OLD_ABI(cuMemcpyDtoD)
GPUVET_SIM_OLD_ABI(cuMemcpyHtoDAsync)
GPUVET_SIM_OLD_ABI(cuMemcpyDtoHAsync)
GPUVET_SIM_OLD_ABI(cuMemcpyDtoDAsync)
GPUVET_SIM_OLD_ABI(cuMemsetD8)
GPUVET_SIM_OLD_ABI(cuMemsetD32)
GPUVET_SIM_OLD_ABI(cuModuleGetGlobal)
GPUVET_SIM_OLD_ABI(cuStreamDestroy)
GPUVET_SIM_OLD_ABI(cuEventDestroy)

}  // namespace gpuvet::sim
