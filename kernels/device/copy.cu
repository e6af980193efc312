// Bound by memory bandwidth. `mask` lets the host tell one launch's output from another's.

KERNEL KERNEL_NAME(const GLOBAL uint4* from, GLOBAL uint4* to, unsigned mask) {
  const Index index = BLOCK * BLOCK_THREADS + THREAD;
  uint4 words = from[index];
  words.x ^= mask;
  to[index] = words;
}
