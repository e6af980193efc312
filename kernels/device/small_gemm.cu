// For batches of small matrices, which would leave most of a tile empty: a thread for each element.

KERNEL KERNEL_NAME(GEMM_PARAMETERS, int transpose_a, int transpose_b, Index batch) {
  const Index element = (first_block + BLOCK) * BLOCK_THREADS + THREAD;
  const int each = m * n;
  const Index member = element / each;
  const int row = (int)(element % each) % m;
  const int column = (int)(element % each) / m;
  if (member < batch) {
    const Index a_first = a_offset + member * a_stride + row * (transpose_a ? lda : 1);
    const Index b_first = b_offset + member * b_stride + column * (transpose_b ? 1 : ldb);
    const Index a_step = transpose_a ? 1 : lda;
    const Index b_step = transpose_b ? ldb : 1;
    float sum = 0;
    for (int p = 0; p < k; ++p) {
      sum = FMA(a[a_first + p * a_step], b[b_first + p * b_step], sum);
    }
    update(c + c_offset + member * c_stride + column * ldc + row, sum, alpha, beta);
  }
}
