#include "bench/workload.h"

#include <algorithm>

#include "reference/output_check.h"

namespace gpuvet::bench {

Output::Output(const GemmSite& site, std::size_t bytes)
    : stream_(site.stream),
      buffer_(site.device.allocate(bytes)),
      copy_(site.device.allocate_pinned(bytes)) {}

void Output::poison() {
  // The host's copy too, or a lost download would show the last answer.
  std::ranges::fill(copy_.bytes(), poison_byte);
  stream_.fill(buffer_, poison_byte);
  stream_.synchronize();
}

std::span<const std::byte> Output::fetch() {
  stream_.download(buffer_, copy_.bytes());
  stream_.synchronize();
  return copy_.bytes();
}

}  // namespace gpuvet::bench
