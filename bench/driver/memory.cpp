#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "bench/driver/driver_sweep.h"
#include "bench/harness/output_buffer.h"

namespace gpuvet::bench {
namespace {

void require_same_bytes(std::span<const std::byte> got, std::span<const std::byte> sent) {
  if (std::memcmp(got.data(), sent.data(), sent.size()) != 0) {
    throw WrongOutput(fmt::format("byte {} of {} differs from what was sent",
                                  std::ranges::mismatch(got, sent).in1 - got.begin(), sent.size()));
  }
}

/// Each call frees a buffer and allocates another.
class Allocation final : public Workload {
 public:
  Allocation(const DeviceContext& context, std::size_t bytes, std::uint64_t /*seed*/)
      : Workload(context.site()), bytes_(bytes) {}

  void enqueue(CallKind /*kind*/) override {
    last_.reset();
    last_ = device().allocate(bytes_);
  }
  void poison_output() override { last_.reset(); }
  /// Writes the last bytes of the buffer and reads them back.
  void check_output() override {
    const std::array sent{std::byte{1}, std::byte{2}, std::byte{3}, std::byte{4}};
    std::array<std::byte, sent.size()> got{};
    const ScopedWait wait(stream());
    stream().upload(sent, last_.value(), bytes_ - sent.size());
    stream().download(last_.value(), got, bytes_ - sent.size());
    stream().synchronize();
    require_same_bytes(got, sent);
  }

 private:
  std::size_t bytes_;
  std::optional<Buffer> last_;
};

enum class Direction { upload, download };
enum class HostMemory { pageable, pinned };

/// Each call copies a buffer between host and device, and waits for the copy.
class Transfer final : public Workload {
 public:
  Transfer(const DeviceContext& context, Direction direction, HostMemory memory, std::size_t bytes,
           std::uint64_t seed)
      : Workload(context.site()),
        direction_(direction),
        words_(bytes / sizeof(std::uint64_t)),
        pinned_(device().allocate_pinned(memory == HostMemory::pinned ? bytes : 0)),
        pageable_(memory == HostMemory::pageable ? bytes : 0),
        host_(memory == HostMemory::pinned ? pinned_.bytes() : pageable_),
        on_device_(site(), bytes) {
    std::ranges::generate(words_, Random(seed));
    std::ranges::copy(data(), host_.begin());
    stream().upload(data(), on_device_.buffer());
  }

  void enqueue(CallKind kind) override {
    if (kind == CallKind::warm_up) {  // A copy would overwrite the poison with the right answer.
      return;
    }
    if (direction_ == Direction::upload) {
      stream().upload(host_, on_device_.buffer());
    } else {
      stream().download(on_device_.buffer(), host_);
    }
    stream().synchronize();
  }

  void poison_output() override {
    if (direction_ == Direction::upload) {
      on_device_.poison();
    } else {
      std::ranges::fill(host_, poison_byte);
    }
  }

  void check_output() override {
    require_same_bytes(direction_ == Direction::upload ? on_device_.download() : host_, data());
  }

 private:
  std::span<const std::byte> data() const { return std::as_bytes(std::span(words_)); }

  Direction direction_;
  std::vector<std::uint64_t> words_;
  PinnedBuffer pinned_;
  std::vector<std::byte> pageable_;
  std::span<std::byte> host_;  // Either pinned_ or pageable_.
  OutputBuffer on_device_;
  ScopedWait wait_{stream()};
};

}  // namespace

std::vector<Benchmark> memory_benchmarks(const DeviceContext& context, std::int64_t bytes) {
  const auto transfer = [&](const char* id, Direction direction, HostMemory memory) {
    return Benchmark{{.check = {id}, .bytes = bytes},
                     factory_of<Transfer>(context, direction, memory, bytes),
                     Timer::host_clock};
  };
  return {
      {{.check = {"driver/allocate"}}, factory_of<Allocation>(context, bytes), Timer::host_clock},
      transfer("driver/upload_pageable", Direction::upload, HostMemory::pageable),
      transfer("driver/upload_pinned", Direction::upload, HostMemory::pinned),
      transfer("driver/download_pageable", Direction::download, HostMemory::pageable),
      transfer("driver/download_pinned", Direction::download, HostMemory::pinned)};
}

}  // namespace gpuvet::bench
