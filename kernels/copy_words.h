#pragma once

// The kernel that the driver checks use. Both NVRTC and hipRTC compile it.

namespace gpuvet::kernels {

inline constexpr const char* copy_words_name = "gpuvet_copy_words";

/// One thread copies `count` words. If `through` is not 0, each word passes through that index of
/// dynamic shared memory.
inline constexpr const char* copy_words_source = R"(
__device__ int gpuvet_words[4] = {2, 3, 5, 7};

extern "C" __global__ void gpuvet_copy_words(const int* from, int* to, int count, int through) {
  extern __shared__ int staging[];
  volatile int* const stage = staging;
  for (int i = 0; i < count && threadIdx.x == 0; ++i) {
    if (through != 0) {
      stage[through] = from[i];
    }
    to[i] = through != 0 ? stage[through] : from[i];
  }
})";

}  // namespace gpuvet::kernels
