#pragma once

#include <algorithm>

#include "bench/harness/workload.h"

namespace gpuvet::bench {

/// A device buffer that a workload writes, with a pinned copy on the host for checking it.
class OutputBuffer {
 public:
  OutputBuffer(const DeviceSite& site, std::size_t bytes)
      : stream_(site.stream),
        buffer_(site.device.allocate(bytes)),
        copy_(site.device.allocate_pinned(bytes)) {}

  Buffer& buffer() { return buffer_; }

  /// Poisons the host's copy too. Otherwise a lost download would show the previous answer.
  void poison() {
    std::ranges::fill(copy_.bytes(), poison_byte);
    stream_.fill(buffer_, poison_byte);
    stream_.synchronize();
  }

  std::span<const std::byte> download() {
    stream_.download(buffer_, copy_.bytes());
    stream_.synchronize();
    return copy_.bytes();
  }

 private:
  Stream& stream_;
  Buffer buffer_;
  PinnedBuffer copy_;
};

}  // namespace gpuvet::bench
