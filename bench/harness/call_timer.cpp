#include "bench/harness/call_timer.h"

#include <algorithm>
#include <utility>

#include "bench/harness/thread_spread.h"

namespace gpuvet::bench {
namespace {

/// A driver's queue is finite, and one call may launch several kernels.
constexpr std::int64_t max_queued_calls = 32;
constexpr Seconds block_timeout{0.5};

}  // namespace

Timing CallTimer::time(std::int64_t calls, std::function<void()> while_running) {
  config_.before_calls(static_cast<double>(calls + 1));
  // If one call fills a sample, a GPU's wake-up time is negligible and not worth a second call.
  if (calls > 1 || always_wakes_device || config_.is_on_host) {
    workload_.enqueue(CallKind::warm_up);
  }
  if (config_.is_on_host && spread_threads() > 0) {
    workload_.enqueue(CallKind::warm_up);  // The threads that moved have cold caches.
  }
  Timing total;
  for (std::int64_t left = calls; left > 0;) {
    const std::int64_t batch_calls = block_stream ? std::min(left, max_queued_calls) : left;
    const std::optional<Timing> batch = time_batch(batch_calls, while_running);
    if (!batch) {
      block_stream = false;
      block_failed = true;
      workload_.poison_output();
      return time(calls, std::move(while_running));
    }
    total = {total.measured + batch->measured, total.wall + batch->wall, total.cpu + batch->cpu,
             batch->launch_time};
    left -= batch_calls;
  }
  return total;
}

std::optional<Timing> CallTimer::time_batch(std::int64_t calls,
                                            std::function<void()>& while_running) {
  Stream& stream = workload_.stream();
  const bool has_events = uses_events(config_.timer);
  if (!has_events) {
    stream.synchronize();
  }
  if (block_stream && !stream.block(block_timeout)) {
    return std::nullopt;
  }
  Timing timing;
  const Seconds cpu_before = process_cpu_time();
  Stopwatch watch;
  if (has_events) {
    stream.record(*start_);
  }
  // Only the first launches are timed, since later ones may wait for room in the queue.
  const std::int64_t first_calls = std::min(calls, max_queued_calls);
  for (std::int64_t call = 1; call <= calls; ++call) {
    workload_.enqueue(CallKind::timed);
    if (call == first_calls) {
      timing.launch_time = watch.elapsed() / first_calls;
    }
  }
  if (has_events) {
    stream.record(*stop_);
  } else {
    stream.synchronize();
    timing.measured = watch.elapsed();
  }
  if (block_stream) {
    watch = {};
    if (!stream.unblock()) {
      stream.synchronize();
      return std::nullopt;
    }
  }
  const Seconds queued = watch.elapsed();
  if (while_running) {
    std::exchange(while_running, nullptr)();
  }
  const Seconds callback_time = watch.elapsed() - queued;
  if (has_events) {
    timing.measured = stop_->time_since(*start_);
  }
  // Reading the sensors may outlast the calls. That must not make the events look too short.
  const Seconds wall = watch.elapsed();
  timing.wall = std::max(wall - callback_time, std::min(wall, timing.measured));
  timing.cpu = process_cpu_time() - cpu_before;
  return timing;
}

}  // namespace gpuvet::bench
