// Bound by memory latency, so its speed follows the number of resident threads. Each thread follows
// `steps` links while it holds HELD words in registers, and its block holds `shared_words`.
// The loads are volatile, or the compiler would put off those of the held words until the end.

KERNEL KERNEL_NAME(const volatile GLOBAL unsigned* links, unsigned last_link, GLOBAL unsigned* ends,
                   int steps, int shared_words DYNAMIC_SHARED_PARAMETER(scratch)) {
  DYNAMIC_SHARED_ARRAY(scratch);
  const Index index = BLOCK * BLOCK_THREADS + THREAD;
  unsigned held[HELD];
  UNROLL for (int i = 0; i < HELD; ++i) {
    held[i] = links[i];
  }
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
