// Copies, events and stream order, which every target has.

#include <algorithm>

#include <fmt/format.h>

#include "conformance/harness/harness.h"

namespace gpuvet::conformance {
namespace {

struct CopyCase : Named {
  std::size_t bytes;
};

std::vector<CopyCase> copy_cases() {
  std::vector<CopyCase> cases;
  for (const std::size_t bytes : {1, 4096, 1'000'003}) {
    cases.push_back({{fmt::format("{}_bytes", bytes)}, bytes});
  }
  return cases;
}

Defect check_equal(std::span<const std::byte> expected, std::span<const std::byte> got) {
  const auto [wanted, found] = std::ranges::mismatch(expected, got);
  if (wanted == expected.end()) {
    return std::nullopt;
  }
  return fmt::format("byte {} is {:#04x}, not {:#04x}", wanted - expected.begin(),
                     std::to_integer<int>(*found), std::to_integer<int>(*wanted));
}

/// Uploads `source`, copies it on the device, and downloads the copy, with one wait at the end.
Defect check_round_trip(std::span<std::byte> source, std::span<std::byte> destination) {
  Random random(case_seed());
  std::ranges::generate(source, [&] { return static_cast<std::byte>(random() | 1); });
  std::ranges::fill(destination, std::byte{0});
  Buffer first = device_context().device().allocate(source.size());
  Buffer second = device_context().device().allocate(source.size());
  Stream& stream = device_context().stream();
  const ScopedWait wait(stream);
  stream.upload(source, first);
  stream.copy(first, second);
  stream.download(second, destination);
  stream.synchronize();
  return check_equal(source, destination);
}

Defect check_pageable_round_trip(std::size_t bytes) {
  std::vector<std::byte> source(bytes);
  std::vector<std::byte> destination(bytes);
  return check_round_trip(source, destination);
}

using device = testing::TestWithParam<CopyCase>;

TEST_P(device, copies_pageable_memory) {
  expect_no_defect([] { return check_pageable_round_trip(GetParam().bytes); });
}

TEST_P(device, copies_pinned_memory) {
  expect_no_defect([] {
    const PinnedBuffer source = device_context().device().allocate_pinned(GetParam().bytes);
    const PinnedBuffer destination = device_context().device().allocate_pinned(GetParam().bytes);
    return check_round_trip(source.bytes(), destination.bytes());
  });
}

TEST_P(device, finishes_work_before_an_event) {
  expect_no_defect([]() -> Defect {
    const std::vector expected(GetParam().bytes, std::byte{0xa5});
    Buffer buffer = device_context().device().allocate(expected.size());
    const PinnedBuffer got = device_context().device().allocate_pinned(expected.size());
    std::ranges::fill(got.bytes(), std::byte{0});
    const auto start = device_context().device().create_event();
    const auto stop = device_context().device().create_event();
    Stream& stream = device_context().stream();
    const ScopedWait wait(stream);
    stream.record(*start);
    stream.fill(buffer, expected.front());
    stream.download(buffer, got.bytes());
    stream.record(*stop);
    if (const Seconds elapsed = stop->time_since(*start); !(elapsed.count() >= 0)) {
      return fmt::format("the events are {} s apart", elapsed.count());
    }
    return check_equal(expected, got.bytes());
  });
}

TEST_P(device, keeps_stream_order) {
  expect_no_defect([] {
    constexpr int steps = 8;
    const std::size_t bytes = GetParam().bytes;
    std::vector<std::byte> expected;
    const PinnedBuffer got = device_context().device().allocate_pinned(steps * bytes);
    std::ranges::fill(got.bytes(), std::byte{0});
    Buffer first = device_context().device().allocate(bytes);
    Buffer second = device_context().device().allocate(bytes);
    Stream& stream = device_context().stream();
    const ScopedWait wait(stream);
    // Each step overwrites the buffers that the previous step reads.
    for (int step = 0; step < steps; ++step) {
      expected.resize(expected.size() + bytes, static_cast<std::byte>(step + 1));
      stream.fill(first, expected.back());
      stream.copy(first, second);
      stream.download(second, got.bytes().subspan(step * bytes, bytes));
    }
    stream.synchronize();
    return check_equal(expected, got.bytes());
  });
}

// Makes one impossible request, since really filling the memory would harm other processes.
TEST_P(device, works_after_running_out_of_memory) {
  expect_no_defect([] {
    try {
      device_context().device().allocate_guarded(std::size_t{1} << 60);
      advise("an allocation of an exbibyte drew no error");
    } catch (const VendorError&) {
      device_context().device().clear_last_error();
    } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): how a CPU device refuses
    }
    return check_pageable_round_trip(GetParam().bytes);
  });
}

INSTANTIATE_TEST_SUITE_P(, device, testing::ValuesIn(copy_cases()), case_name);

}  // namespace
}  // namespace gpuvet::conformance
