// Answers from NVIDIA's cuda_occupancy.h. It reads lines of compute capability, threads, registers,
// static and dynamic shared bytes, and barriers, and prints the blocks for each.

#if __has_include(<cuda_occupancy.h>)

#include <iostream>
#include <map>

#include <cuda_occupancy.h>

namespace {

/// From the CUDA Programming Guide's table of compute capabilities, and not from gpuvet's own.
cudaOccDeviceProp properties_of(int capability) {
  struct Figures {
    int threads;
    std::size_t shared_kib, opt_in_kib;
  };
  static const std::map<int, Figures> table{
      {70, {2048, 96, 96}},    {72, {2048, 96, 96}},    {75, {1024, 64, 64}},
      {80, {2048, 164, 163}},  {86, {1536, 100, 99}},   {87, {1536, 164, 163}},
      {88, {1536, 100, 99}},   {89, {1536, 100, 99}},   {90, {2048, 228, 227}},
      {100, {2048, 228, 227}}, {101, {1536, 228, 227}}, {103, {2048, 228, 227}},
      {110, {1536, 228, 227}}, {120, {1536, 100, 99}},  {121, {1536, 100, 99}}};
  const Figures& figures = table.at(capability);
  cudaOccDeviceProp device;
  device.computeMajor = capability / 10;
  device.computeMinor = capability % 10;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = figures.threads;
  device.regsPerBlock = device.regsPerMultiprocessor = 65'536;
  device.warpSize = 32;
  device.numSms = 1;
  device.sharedMemPerBlock = 48 << 10;
  device.sharedMemPerMultiprocessor = figures.shared_kib * 1024;
  device.sharedMemPerBlockOptin = figures.opt_in_kib * 1024;
  device.reservedSharedMemPerBlock = capability >= 80 ? 1024 : 0;
  return device;
}

}  // namespace

int main() {
  int capability = 0;
  int threads = 0;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = 1024;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  while (std::cin >> capability >> threads >> kernel.numRegs >> kernel.sharedSizeBytes >>
         kernel.maxDynamicSharedSizeBytes >> kernel.numBlockBarriers) {
    const cudaOccDeviceProp device = properties_of(capability);
    const cudaOccDeviceState state;
    cudaOccResult result{};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads,
                                                kernel.maxDynamicSharedSizeBytes) != 0) {
      return 1;
    }
    std::cout << result.activeBlocksPerMultiprocessor << '\n';
  }
}

#endif
