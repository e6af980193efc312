#pragma once

#include <bit>
#include <functional>

#include "bench/harness/timing_config.h"
#include "bench/harness/workload.h"
#include "loaders/api/errors.h"
#include "model/result/result.h"

namespace gpuvet::bench {

/// One entry of a sweep. The context and operands that the sweep was made from must outlive it.
struct Benchmark {
  Measurement description;  // The id, and the work that one call does.
  std::function<std::unique_ptr<Workload>(std::uint64_t seed)> make_workload;
  Timer timer = Timer::blocked_events;
  bool once_per_process = false;
  /// Gives the result when the workload throws Unsupported. If unset, the benchmark is skipped.
  std::function<CaseResult(const Unsupported&)> judge_refusal;

  const std::string& id() const { return description.check.id; }
};

/// A Benchmark::make_workload that constructs W(context, args..., seed). It copies `args`, so pass
/// a reference with std::ref.
template <class W>
auto factory_of(const auto& context, const auto&... args) {
  return [=, &context](std::uint64_t seed) { return std::make_unique<W>(context, args..., seed); };
}

/// A benchmark that is always skipped, with this reason.
inline Benchmark not_applicable(Measurement description, const std::string& reason) {
  return {std::move(description), [reason](std::uint64_t /*seed*/) -> std::unique_ptr<Workload> {
            throw NotApplicable(reason);
          }};
}

inline bool wants_cold_cache(CacheMode mode, const DeviceInfo& device) {
  return mode == CacheMode::by_device ? device.kind != DeviceKind::cpu : mode == CacheMode::cold;
}

/// Sizes that fill a device and overflow its caches. A simulated device gets tiny ones.
struct WorkSize {
  std::int64_t gemm_size;
  std::int64_t buffer_bytes;
  std::int64_t threads;  // A multiple of every block size.
  int iterations;        // Of the loop in a probe kernel.
};

inline WorkSize work_size_for(const DeviceContext& context, const DeviceStack& device_stack) {
  if (device_stack.stack.simulated) {
    return {128, 1 << 14, 2048, 4};
  }
  const auto* const device = dynamic_cast<const CodeDevice*>(&context.device());
  const std::int64_t threads =
      8192 * (device != nullptr ? device->limits().multiprocessors.value_or(1) : 1);
  // Total memory is used rather than free memory, so that every run does the same work.
  const auto limit =
      static_cast<std::int64_t>(std::bit_floor(device_stack.device.memory_bytes / 8));
  if (device_stack.device.kind == DeviceKind::cpu) {
    return {512, std::min<std::int64_t>(limit, 64 << 20), threads, 32};
  }
  return {4096, std::min<std::int64_t>(limit, 512 << 20), threads, 256};
}

}  // namespace gpuvet::bench
