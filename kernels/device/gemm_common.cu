// What the GEMM kernels share. All compute C = alpha op(A) op(B) + beta C in column-major order.
// The host passes k = 0 for alpha = 0, and splits a large grid into launches with `first_block`.

#define GEMM_PARAMETERS                                          \
  Index first_block, int m, int n, int k, float alpha, float beta, \
  const GLOBAL float* a, Index a_offset, Index lda, Index a_stride, \
  const GLOBAL float* b, Index b_offset, Index ldb, Index b_stride, \
  GLOBAL float* c, Index c_offset, Index ldc, Index c_stride

// With beta = 0, C may hold NaN and must not be read.
DEVICE void update(GLOBAL float* c, float sum, float alpha, float beta) {
  *c = beta == 0 ? alpha * sum : FMA(alpha, sum, beta * *c);
}
