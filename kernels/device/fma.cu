// Bound by arithmetic: CHAINS independent chains of multiply-adds, enough to hide their latency.
// VECTOR is float, or a CPU's own vector. With a factor of 1 the sums are exact.

KERNEL KERNEL_NAME(GLOBAL VECTOR* sums, float factor, int rounds) {
  // A compiler that knew a term to be 1 would only add, which some CPUs do on further pipes.
  const float one = factor * factor;
  // RDNA issues two at once only if each adds to its own result, and takes another register.
  const VECTOR terms[2] = {(VECTOR)(one * (float)(THREAD % 2 + 1)),
                           (VECTOR)(one * (float)(THREAD % 2 + 2))};
  VECTOR chains[CHAINS];
  UNROLL for (int i = 0; i < CHAINS; ++i) {
    chains[i] = (VECTOR)((float)(THREAD + i));
  }
  NO_UNROLL for (int round = 0; round < rounds; ++round) {
    UNROLL for (int step = 0; step < STEPS; ++step) {
      UNROLL for (int i = 0; i < CHAINS; ++i) {
        chains[i] = FMA((VECTOR)(factor), terms[i % 2], chains[i]);
      }
    }
  }
  UNROLL for (int i = 1; i < CHAINS; ++i) {
    chains[0] += chains[i];
  }
  sums[BLOCK * BLOCK_THREADS + THREAD] = chains[0];
}
