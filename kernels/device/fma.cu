// Bound by arithmetic: CHAINS independent chains of multiply-adds, enough to hide their latency.
// VECTOR is float, or a CPU's own vector. With a factor of 1 the sums are exact.
// A chain is the addend, since RDNA 3 can issue two at once only in that form.

KERNEL KERNEL_NAME(GLOBAL VECTOR* sums, float factor, float other, int rounds) {
  VECTOR chains[CHAINS];
  UNROLL for (int i = 0; i < CHAINS; ++i) {
    chains[i] = (VECTOR)((float)(THREAD + i));
  }
  NO_UNROLL for (int round = 0; round < rounds; ++round) {
    UNROLL for (int step = 0; step < STEPS; ++step) {
      UNROLL for (int i = 0; i < CHAINS; ++i) {
        chains[i] = FMA((VECTOR)(factor), (VECTOR)(other), chains[i]);
      }
    }
  }
  UNROLL for (int i = 1; i < CHAINS; ++i) {
    chains[0] += chains[i];
  }
  sums[BLOCK * BLOCK_THREADS + THREAD] = chains[0];
}
