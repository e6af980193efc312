#pragma once

#include "sim/facades/facade.h"

// Defines the plain and the strided-batched GEMM of cuBLAS or rocBLAS for the element type T.
// The library provides `decode_operation` and `run_gemm`.
#define GPUVET_SIM_TYPED_GEMMS(T, plain, batched)                                                \
  GPUVET_SIM_EXPORT int plain(BlasHandle handle, int op_a, int op_b, int m, int n, int k,        \
                              const T* alpha, const T* a, int lda, const T* b, int ldb,          \
                              const T* beta, T* c, int ldc) {                                    \
    const GemmOperand left{a, element_of<T>, lda, 0, decode_operation(op_a)};                    \
    const GemmOperand right{b, element_of<T>, ldb, 0, decode_operation(op_b)};                   \
    const GemmOperand output{c, element_of<T>, ldc};                                             \
    return run_gemm(#plain, handle,                                                              \
                    {element_of<T>, m, n, k, 1, alpha, beta, left, right, output});              \
  }                                                                                              \
  GPUVET_SIM_EXPORT int batched(BlasHandle handle, int op_a, int op_b, int m, int n, int k,      \
                                const T* alpha, const T* a, int lda, std::int64_t stride_a,      \
                                const T* b, int ldb, std::int64_t stride_b, const T* beta, T* c, \
                                int ldc, std::int64_t stride_c, int batch) {                     \
    const GemmOperand left{a, element_of<T>, lda, stride_a, decode_operation(op_a)};             \
    const GemmOperand right{b, element_of<T>, ldb, stride_b, decode_operation(op_b)};            \
    const GemmOperand output{c, element_of<T>, ldc, stride_c};                                   \
    return run_gemm(#batched, handle,                                                            \
                    {element_of<T>, m, n, k, batch, alpha, beta, left, right, output});          \
  }
