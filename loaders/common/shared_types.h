#pragma once

#include <cstdint>

namespace gpuvet {

// The long signatures that NVIDIA's and AMD's libraries share.

template <class T>
using HandleGemmType = int(void* handle, int op_a, int op_b, int m, int n, int k, const T* alpha,
                           const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc);

template <class T>
using HandleBatchedGemmType = int(void* handle, int op_a, int op_b, int m, int n, int k,
                                  const T* alpha, const T* a, int lda, std::int64_t stride_a,
                                  const T* b, int ldb, std::int64_t stride_b, const T* beta, T* c,
                                  int ldc, std::int64_t stride_c, int batch);

/// The three sizes of the grid come first, then those of the block.
using LaunchType = int(void* function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                       unsigned shared_bytes, void* stream, void** arguments, void** extra);

}  // namespace gpuvet
