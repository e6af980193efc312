#include "bench/trial.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace gpuvet::bench {
namespace {

/// Long against any timer's resolution.
constexpr Seconds shortest_sample{0.02};
/// A sample lasts this many times as long as its check, which keeps checking near a tenth of a
/// sweep.
constexpr double sample_to_check_ratio = 8;

}  // namespace

bool is_plausible(Seconds device, Seconds wall) {
  return device <= 1.1 * wall && device >= wall / 20;
}

Trial::Trial(std::unique_ptr<Workload> workload, Clock clock, Seconds& check_time,
             Announce announce)
    : workload_(std::move(workload)),
      clock_(clock),
      check_time_(check_time),
      announce_(std::move(announce)),
      start_(workload_->site().device.create_event()),
      stop_(workload_->site().device.create_event()),
      wait_(workload_->site().stream) {
  check_time_ += workload_->reference_time();
  // The first call may compile or load a kernel, so its time says nothing. Its check's time does.
  Seconds check_cost = as_checking(&Workload::poison_output);
  time_calls();
  check_cost += as_checking(&Workload::check_output);
  // The reference is computed once for the few samples that follow.
  calibrate(std::max(shortest_sample,
                     sample_to_check_ratio * (check_cost + workload_->reference_time() / 3)));
}

Sample Trial::sample() {
  // A busy device can keep one run waiting for long enough to look like a broken clock.
  constexpr int attempts = 3;
  for (int attempt = 1;; ++attempt) {
    as_checking(&Workload::poison_output);
    const Timing timing = time_calls();
    as_checking(&Workload::check_output);
    if (clock_ == Clock::simulated ? timing.device.count() > 0
                                   : is_plausible(timing.device, timing.wall)) {
      const double scale = 1e9 / static_cast<double>(calls_);
      return {.calls = calls_,
              .nanoseconds = timing.device.count() * scale,
              .cpu_nanoseconds = timing.cpu.count() * scale};
    }
    if (attempt == attempts) {
      throw BadSample(
          fmt::format("the device's events are {:.3g} s apart, but the calls took {:.3g} s",
                      timing.device.count(), timing.wall.count()));
    }
  }
}

/// Ends on a run of the full length, which is the warm-up. It goes by the wall clock, which is what
/// checking is weighed against.
void Trial::calibrate(Seconds wanted) {
  constexpr double boldest_step = 10;
  constexpr double margin = 1.2;
  for (Seconds wall = time_calls().wall; wall < wanted; wall = time_calls().wall) {
    const double step = std::min(boldest_step, margin * wanted / wall);
    calls_ = static_cast<std::int64_t>(std::ceil(static_cast<double>(calls_) * step));
  }
}

Trial::Timing Trial::time_calls() {
  announce_(static_cast<double>(calls_));
  Stream& stream = workload_->site().stream;
  const Seconds cpu_before = process_cpu_time();
  const Stopwatch watch;
  stream.record(*start_);
  workload_->enqueue(calls_ > 1 ? Turn::decoy : Turn::only);
  for (std::int64_t call = 1; call < calls_; ++call) {
    workload_->enqueue(Turn::repeat);
  }
  stream.record(*stop_);
  const Seconds device = stop_->time_since(*start_);
  const Seconds wall = watch.elapsed();
  return {workload_->is_timed_by_events() ? device : wall, wall, process_cpu_time() - cpu_before};
}

Seconds Trial::as_checking(void (Workload::*step)()) {
  const Stopwatch watch;
  std::invoke(step, *workload_);
  const Seconds elapsed = watch.elapsed();
  check_time_ += elapsed;
  return elapsed;
}

}  // namespace gpuvet::bench
