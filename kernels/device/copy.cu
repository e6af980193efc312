// Bound by memory bandwidth. `mask` lets the host tell one launch's output from another's.

KERNEL KERNEL_NAME(const GLOBAL uint4* from, GLOBAL uint4* to, unsigned mask) {
  const Index index = BLOCK * BLOCK_THREADS + THREAD;
  // Word by word, or AMD's compiler copies by way of shared memory.
  const uint4 words = {from[index].x ^ mask, from[index].y, from[index].z, from[index].w};
  to[index] = words;
}
