#include "bench/harness/trial.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bench/harness/sensors.h"
#include "bench/harness/thread_spread.h"

namespace gpuvet::bench {
namespace {

/// A longer call is queued well before the one ahead of it ends, so it needs no hold.
constexpr Seconds longest_held_call{1e-3};
/// A driver's queue is finite, and a call may launch several kernels.
constexpr std::int64_t most_held_calls = 32;
constexpr Seconds block_timeout{0.5};
/// A virtual clock is exact, so more would only cost the host time.
constexpr std::int64_t simulated_calls = 4;
/// Events may read this many times less than the host's clock before they count as broken.
constexpr double most_host_overhead = 20;

}  // namespace

bool is_plausible(Seconds device, Seconds wall) {
  return device <= 1.1 * wall && device >= wall / most_host_overhead;
}

Trial::Trial(std::unique_ptr<Workload> workload, TrialPlan plan, Seconds& check_time)
    : workload_(std::move(workload)),
      plan_(std::move(plan)),
      check_time_(check_time),
      start_(workload_->site().device.create_timing_event()),
      stop_(workload_->site().device.create_timing_event()),
      wait_(workload_->site().stream) {
  if (workload_->time_taken()) {
    return;
  }
  const std::vector<AlgorithmRecord> algorithms = workload_->list_algorithms();
  if (!algorithms.empty()) {
    algorithm_ = algorithms.front();
  }
  verify();
  calibrate();
  checked_calls_ = workload_->plan_runs_of(calls_);
  if (algorithms.size() > 1) {
    choose_among(algorithms);
  }
}

/// The first call may compile or load a kernel, so it is never timed.
void Trial::verify() {
  plan_.announce(2);
  as_checking(&Workload::verify);
  load_ = {};
}

/// Finds how many calls fill a sample, and whether the host can launch them fast enough.
void Trial::calibrate() {
  const bool may_hold = plan_.timer == Timer::held_events;
  if (plan_.clock == Clock::simulated) {
    calls_ = simulated_calls;
    holding_ = may_hold;
    return;
  }
  constexpr double boldest_step = 10;
  constexpr double margin = 1.1;
  const Seconds wanted = plan_.pacing.sample;
  // The host's clock bounds the search, in case the device's is broken.
  const auto length = [](const Timing& run) {
    return std::max(run.wall / most_host_overhead, run.measured);
  };
  Timing timing = time_calls();
  for (; length(timing) < wanted; timing = time_calls()) {
    const double step = std::min(boldest_step, margin * wanted / length(timing));
    calls_ = static_cast<std::int64_t>(std::ceil(static_cast<double>(calls_) * step));
  }
  // A hold leaves the device idle while calls are queued, so it is used only where it is needed.
  const Seconds call = length(timing) / calls_;
  holding_ = may_hold && call < longest_held_call && call < 2 * timing.to_enqueue_one;
}

/// Each is verified and checked like the one that is timed, so that a wrong one cannot win.
void Trial::choose_among(const std::vector<AlgorithmRecord>& algorithms) {
  warm_up();
  Seconds best = Seconds::max();
  for (const AlgorithmRecord& algorithm : algorithms) {
    workload_->use_algorithm(algorithm);
    try {
      verify();
      as_checking(&Workload::poison_output);
      const Seconds time = time_calls().measured;
      as_checking(&Workload::check_output);
      if (time < best) {
        best = time;
        algorithm_ = algorithm;
      }
    } catch (const BadSample& error) {
      throw BadSample(fmt::format("{}\nwith the algorithm {}", error.what(), algorithm.name));
    } catch (const Unsupported&) {
      continue;
    }
  }
  workload_->use_algorithm(algorithm_.value());
  verify();
}

void Trial::warm_up() {
  const Pacing& pacing = plan_.pacing;
  std::vector<WarmUpWindow> windows;
  const auto needs_more = [&] {
    return load_ < pacing.shortest_warm_up ||
           (load_ < pacing.longest_warm_up && !has_settled(windows));
  };
  while (plan_.clock == Clock::real && needs_more()) {
    std::optional<std::int64_t> clock_mhz;
    const Seconds load_before = load_;
    const Timing timing = time_calls([&] {
      clock_mhz = plan_.monitor != nullptr ? plan_.monitor->read().clock_mhz : std::nullopt;
    });
    load_ = std::max(load_before + pacing.sample, load_);  // Held calls also wait for their turn.
    windows.push_back({timing.measured, clock_mhz});
  }
  is_unsettled_ = pacing.longest_warm_up > Seconds() && windows.size() >= windows_to_settle &&
                  !has_settled(windows);
}

Sample Trial::sample() {
  Sample sample;
  const UnderLoad observe = [&] {
    if (plan_.monitor != nullptr) {
      read_sensors(*plan_.monitor, plan_.peers, sample);
    }
  };
  if (const std::optional<Seconds> time = workload_->time_taken()) {
    as_checking(&Workload::check_output);
    sample.nanoseconds = time->count() * 1e9;
    observe();
    return sample;
  }
  // A busy device can keep one run waiting for long enough to look like a broken clock.
  constexpr int attempts = 3;
  for (int attempt = 1;; ++attempt) {
    if (!std::exchange(is_warm_, true)) {
      warm_up();
    }
    const Seconds checking_before = check_time_;
    as_checking(&Workload::poison_output);
    sample = {.calls = calls_};
    const Seconds load_before = load_;
    const Timing timing = time_calls(observe);
    sample.nanoseconds = timing.measured.count() * 1e9 / static_cast<double>(calls_);
    sample.cpu_nanoseconds = timing.cpu.count() * 1e9 / static_cast<double>(calls_);
    add_energy(sample, load_before);
    as_checking(&Workload::check_output);
    // A GPU recovers its clock during a long check, such as one on the host.
    if (plan_.pacing.longest_warm_up > Seconds() &&
        check_time_ - checking_before > std::max(plan_.pacing.sample, timing.measured)) {
      is_warm_ = false;
      load_ = {};
    }
    // No verdict will rest on a sample that is known to have had company.
    if (is_believable(timing) || (sample.has(sample_flag::busy) && sample.nanoseconds > 0)) {
      break;
    }
    if (attempt == attempts) {
      throw std::runtime_error(
          fmt::format("the device's events are {:.3g} s apart, but the calls took {:.3g} s",
                      timing.measured.count(), timing.wall.count()));
    }
  }
  if (hold_failed_) {
    sample.flags.emplace_back(sample_flag::launches_timed);
  }
  if (is_unsettled_) {
    sample.flags.emplace_back(sample_flag::unsettled);
  }
  return sample;
}

/// The power is the calls' own only if they kept the device busy for as long as the sensor lags.
void Trial::add_energy(Sample& sample, Seconds load_before) const {
  constexpr double shortest_call_nanoseconds = 20'000;  // Below it, launches are much of the time.
  const auto power = sample.telemetry.find("power_milliwatts");
  if (power == sample.telemetry.end() || plan_.timer == Timer::host_clock ||
      sample.nanoseconds < shortest_call_nanoseconds) {
    return;
  }
  if (plan_.clock == Clock::simulated || (!holding_ && load_before >= plan_.monitor->power_lag())) {
    sample.telemetry["joules"] = power->second * 1e-3 * sample.nanoseconds * 1e-9;
  }
}

Trial::Timing Trial::time_calls(UnderLoad under_load) {
  plan_.announce(static_cast<double>(calls_ + 1));
  // Beside one call that fills a sample, a GPU's waking is too short to be worth a second.
  if (calls_ > 1 || plan_.is_on_host) {
    workload_->enqueue(Turn::decoy);
  }
  if (plan_.is_on_host && spread_threads() > 0) {
    workload_->enqueue(Turn::decoy);  // Their caches stayed behind.
  }
  Timing total;
  for (std::int64_t left = calls_; left > 0;) {
    const std::int64_t calls = holding_ ? std::min(left, most_held_calls) : left;
    const std::optional<Timing> batch = time_batch(calls, under_load);
    if (!batch) {
      holding_ = false;
      hold_failed_ = true;
      workload_->poison_output();
      return time_calls(std::move(under_load));
    }
    total = {total.measured + batch->measured, total.wall + batch->wall, total.cpu + batch->cpu,
             batch->to_enqueue_one};
    left -= calls;
  }
  load_ += std::max(Seconds(), total.measured);
  return total;
}

std::optional<Trial::Timing> Trial::time_batch(std::int64_t calls, UnderLoad& under_load) {
  Stream& stream = workload_->site().stream;
  const bool by_events = plan_.timer != Timer::host_clock;
  if (!by_events) {
    stream.synchronize();
  }
  if (holding_ && !stream.block(block_timeout)) {
    return std::nullopt;
  }
  Timing timing;
  const Seconds cpu_before = process_cpu_time();
  Stopwatch watch;
  if (by_events) {
    stream.record(*start_);
  }
  const std::int64_t first_calls = std::min(calls, most_held_calls);  // Later ones may block.
  for (std::int64_t call = 1; call <= calls; ++call) {
    workload_->enqueue(Turn::timed);
    if (call == first_calls) {
      timing.to_enqueue_one = watch.elapsed() / first_calls;
    }
  }
  if (by_events) {
    stream.record(*stop_);
  } else {
    stream.synchronize();
    timing.measured = watch.elapsed();
  }
  if (holding_) {
    watch = {};
    if (!stream.unblock()) {
      stream.synchronize();
      return std::nullopt;
    }
  }
  const Seconds queued = watch.elapsed();
  if (under_load) {
    std::exchange(under_load, nullptr)();
  }
  const Seconds observing = watch.elapsed() - queued;
  if (by_events) {
    timing.measured = stop_->time_since(*start_);
  }
  // Sensors that were slower than the calls must not make the device's clock look broken.
  const Seconds wall = watch.elapsed();
  timing.wall = std::max(wall - observing, std::min(wall, timing.measured));
  timing.cpu = process_cpu_time() - cpu_before;
  return timing;
}

bool Trial::is_believable(const Timing& timing) const {
  return plan_.clock == Clock::simulated ? timing.measured.count() > 0
                                         : is_plausible(timing.measured, timing.wall);
}

void Trial::as_checking(void (Workload::*step)()) {
  const Stopwatch watch;
  std::invoke(step, *workload_);
  check_time_ += watch.elapsed();
}

}  // namespace gpuvet::bench
