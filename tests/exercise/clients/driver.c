/* Goes from each CUDA device to NVML's, built against NVIDIA's real headers and link stubs. */

#include <cuda.h>
#include <cudaTypedefs.h>
#include <nvml.h>
#include <stdio.h>

#define CHECK(call)  \
  if ((call) != 0) { \
    puts(#call);     \
    return 1;        \
  }

int main(void) {
  int count = 0;
  PFN_cuDeviceTotalMem_v3020 total_memory = NULL;
  CHECK(cuInit(0));
  CHECK(nvmlInit());
  CHECK(cuGetProcAddress("cuDeviceTotalMem", (void**)&total_memory, CUDA_VERSION, 0, NULL));
  CHECK(total_memory == NULL);
  CHECK(cuDeviceGetCount(&count));
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    CUdevice device;
    CUcontext context;
    nvmlDevice_t handle;
    nvmlPciInfo_t pci;
    nvmlMemory_v2_t memory = {.version = nvmlMemory_v2};
    char name[256], bus_id[16];
    size_t bytes = 0;
    CHECK(cuDeviceGet(&device, ordinal));
    CHECK(total_memory(&bytes, device));
    CHECK(cuCtxCreate(&context, 0, device));
    CHECK(cuCtxDestroy(context));
    CHECK(cuDeviceGetPCIBusId(bus_id, sizeof bus_id, device));
    CHECK(nvmlDeviceGetHandleByPciBusId(bus_id, &handle));
    CHECK(nvmlDeviceGetName(handle, name, sizeof name));
    CHECK(nvmlDeviceGetPciInfo(handle, &pci));
    CHECK(nvmlDeviceGetMemoryInfo_v2(handle, &memory));
    printf("%s, %zu bytes, %llu free, bus %u at %s\n", name, bytes, memory.free, pci.bus,
           pci.busId);
  }
  CHECK(nvmlShutdown());
  return 0;
}
