// Bound by memory latency, so its speed follows the number of resident threads. Each thread follows
// `steps` links while it holds HELD words in registers, and its block holds `shared_words`.

KERNEL KERNEL_NAME(const GLOBAL unsigned* links, unsigned last_link, GLOBAL unsigned* ends,
                   int steps, int shared_words DYNAMIC_SHARED_PARAMETER(scratch)) {
  DYNAMIC_SHARED_ARRAY(scratch);
  const Index index = BLOCK * BLOCK_THREADS + THREAD;
  unsigned held[HELD];
  UNROLL for (int i = 0; i < HELD; ++i) {
    held[i] = links[THREAD % 2 + i];  // Not the same for all, or AMD keeps it in a scalar register.
  }
  ends[index] = 0;  // It might change the links, so their loads cannot be put off until the end.
  unsigned at = (unsigned)index & last_link;
  NO_UNROLL for (int step = 0; step < steps; ++step) {
    at = links[at];
  }
  UNROLL for (int i = 0; i < HELD; ++i) {
    at = (at ^ held[i]) * 31;
  }
  if (THREAD == 0 && shared_words > 0) {
    volatile SHARED unsigned* last = scratch + shared_words - 1;
    *last = at;
    at = *last;
  }
  ends[index] = at;
}
