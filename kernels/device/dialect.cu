// The words in which CUDA, HIP and OpenCL C differ. It precedes each kernel, after the definitions
// of KERNEL_NAME and the kernel's parameters.
//
// KERNEL runs in blocks of any size. Only a TEAM_KERNEL, whose size is fixed, may use BARRIER.

#ifdef __OPENCL_VERSION__

typedef long Index;
typedef unsigned long Bits;
#define KERNEL __kernel void
#define TEAM_KERNEL(threads) __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void
#define DEVICE static inline __attribute__((always_inline))
#define GLOBAL __global
#define SHARED __local
#define SHARED_ARRAY __local __attribute__((aligned(16)))
#define DYNAMIC_SHARED_PARAMETER(name) , __local unsigned* name
#define DYNAMIC_SHARED_ARRAY(name)
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD ((int)get_local_id(0))
#define BLOCK ((Index)get_group_id(0))
#define BLOCK_THREADS ((int)get_local_size(0))
#define FMA fma
#define ATOMIC_ADD atomic_add
#define AS_FLOAT as_float
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define AS_DOUBLE as_double
#endif

#else

#if defined(__HIP__) && !defined(__HIPCC_RTC__)
#include <hip/hip_runtime.h>
#endif

// AMD's compiler takes a register cap as a number of waves. hipRTC 7.2 drops the request if shared
// memory leaves no room for that many, so the bound names a larger block than is ever launched.
#if defined(WAVES_PER_SIMD)
#define BOUNDS(threads) __launch_bounds__(2 * (threads), WAVES_PER_SIMD)
#elif defined(REGISTER_CAP)  // NVIDIA's takes a flag, which bounds would overrule.
#define BOUNDS(threads)
#else
#define BOUNDS(threads) __launch_bounds__(threads)
#endif

typedef long long Index;
typedef unsigned long long Bits;
#define KERNEL extern "C" __global__ void
#define TEAM_KERNEL(threads) extern "C" __global__ void BOUNDS(threads)
#define DEVICE static __device__ __forceinline__
#define GLOBAL
#define SHARED
#define SHARED_ARRAY __shared__ __align__(16)
#define DYNAMIC_SHARED_PARAMETER(name)
#define DYNAMIC_SHARED_ARRAY(name) extern __shared__ unsigned name[]
#define BARRIER() __syncthreads()
#define THREAD ((int)threadIdx.x)
#define BLOCK ((Index)blockIdx.x)
#define BLOCK_THREADS ((int)blockDim.x)
#define FMA fmaf
#define ATOMIC_ADD atomicAdd
#define AS_FLOAT __uint_as_float
#define AS_DOUBLE __longlong_as_double

#endif

#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
