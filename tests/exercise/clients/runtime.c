/* A plain program for either vendor's runtime, built against its real header and library. */

#include <stdio.h>

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
typedef hipDeviceProp_t Properties;
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
typedef struct cudaDeviceProp Properties;
#endif

#define CHECK(call)                                         \
  if ((status = GPU(call)) != GPU(Success)) {               \
    printf("%s: %s\n", #call, GPU(GetErrorString)(status)); \
    return 1;                                               \
  }

int main(void) {
  GPU(Error_t) status;
  int count = 0;
  CHECK(GetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    Properties p;
    void* buffer = NULL;
    int sent = 42, received = 0;
    CHECK(GetDeviceProperties(&p, device));
    CHECK(SetDevice(device));
    CHECK(Malloc(&buffer, sizeof sent));
    CHECK(Memcpy(buffer, &sent, sizeof sent, GPU(MemcpyHostToDevice)));
    CHECK(Memcpy(&received, buffer, sizeof sent, GPU(MemcpyDeviceToHost)));
    CHECK(Free(buffer));
    printf("%s, %zu bytes, %d.%d, bus %d, integrated %d, copied %d\n", p.name, p.totalGlobalMem,
           p.major, p.minor, p.pciBusID, p.integrated, received);
    printf("%d x %d threads, warp %d, block %d, grid %d, shared %zu, registers %d, L2 %d\n",
           p.multiProcessorCount, p.maxThreadsPerMultiProcessor, p.warpSize, p.maxThreadsDim[0],
           p.maxGridSize[0], p.sharedMemPerBlock, p.regsPerBlock, p.l2CacheSize);
  }
  return 0;
}
