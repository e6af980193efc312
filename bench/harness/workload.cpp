#include "bench/harness/workload.h"

#include <algorithm>

namespace gpuvet::bench {

void Workload::verify() {
  poison_output();
  enqueue(Turn::timed);
  check_output();
}

Output::Output(const GemmSite& site, std::size_t bytes)
    : stream_(site.stream),
      buffer_(site.device.allocate(bytes)),
      copy_(site.device.allocate_pinned(bytes)) {}

void Output::poison(std::byte value) {
  // The host's copy too, or a lost download would show the last answer.
  std::ranges::fill(copy_.bytes(), value);
  stream_.fill(buffer_, value);
  stream_.synchronize();
}

std::span<const std::byte> Output::fetch() {
  stream_.download(buffer_, copy_.bytes());
  stream_.synchronize();
  return copy_.bytes();
}

}  // namespace gpuvet::bench
