#include "bench/trial.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bench/thread_spread.h"

namespace gpuvet::bench {
namespace {

/// A longer call is queued well before the one ahead of it ends, so it needs no hold.
constexpr Seconds longest_held_call{1e-3};
/// A driver's queue is finite, and a call may launch several kernels.
constexpr std::int64_t most_held_calls = 128;
constexpr Seconds hold_patience{0.5};
/// A virtual clock is exact, so more would only cost the host time.
constexpr std::int64_t simulated_calls = 4;
/// An H100 reports its power as the average over a second.
constexpr Seconds power_settling{1.1};
constexpr Seconds power_reading{0.3};

}  // namespace

bool is_plausible(Seconds device, Seconds wall) {
  return device <= 1.1 * wall && device >= wall / 20;
}

Trial::Trial(std::unique_ptr<Workload> workload, TrialPlan plan, Seconds& check_time)
    : workload_(std::move(workload)),
      plan_(std::move(plan)),
      check_time_(check_time),
      start_(workload_->site().device.create_event()),
      stop_(workload_->site().device.create_event()),
      wait_(workload_->site().stream) {
  if (workload_->time_taken()) {
    return;
  }
  check_time_ += workload_->reference_time();
  const std::vector<AlgorithmRecord> algorithms = workload_->list_algorithms();
  if (!algorithms.empty()) {
    algorithm_ = algorithms.front();
  }
  warm_up();
  if (algorithms.size() > 1) {
    choose_among(algorithms);
  }
}

void Trial::warm_up() {
  // The first call may compile or load a kernel, so its time says nothing, and it would wait for a
  // held stream. Its check's time says something.
  Seconds check_cost = as_checking(&Workload::poison_output);
  time_calls();
  check_cost += as_checking(&Workload::check_output);
  if (plan_.clock == Clock::simulated) {
    calls_ = simulated_calls;
    holding_ = plan_.timer == Timer::held_events;
    return;
  }
  // The reference is computed once for the few samples that follow.
  calibrate(std::max(plan_.length.shortest,
                     plan_.length.checks * (check_cost + workload_->reference_time() / 3)));
}

/// Each is checked like any sample, so that a wrong one cannot win.
void Trial::choose_among(const std::vector<AlgorithmRecord>& algorithms) {
  Seconds best = Seconds::max();
  for (const AlgorithmRecord& algorithm : algorithms) {
    workload_->use_algorithm(algorithm);
    try {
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
}

std::optional<double> Trial::joules_per_call(const std::function<Figure()>& read_milliwatts) {
  Stream& stream = workload_->site().stream;
  const bool is_real = plan_.clock == Clock::real;
  const Seconds settling = is_real ? power_settling : Seconds();
  const Seconds end = is_real ? power_settling + power_reading : Seconds();
  // Past this, the device waits for the host's launches, and their energy would be counted too.
  const Seconds longest_call = 1.2 * time_calls().measured / calls_;
  std::vector<double> joules;
  as_checking(&Workload::poison_output);
  const Stopwatch watch;
  for (bool is_last = false; !is_last;) {
    const Seconds start = watch.elapsed();
    is_last = start >= end;
    plan_.announce(static_cast<double>(calls_));
    stream.record(*start_);
    for (std::int64_t call = 1; call <= calls_; ++call) {
      workload_->enqueue(call < calls_ ? Turn::repeat : Turn::last);
    }
    stream.record(*stop_);
    const Figure milliwatts = read_milliwatts();
    const Seconds time = stop_->time_since(*start_) / calls_;
    if (milliwatts && start >= settling && time <= longest_call) {
      joules.push_back(static_cast<double>(*milliwatts) / 1000 * time.count());
    }
  }
  as_checking(&Workload::check_output);
  return joules.empty() ? std::nullopt : std::optional(median(joules));
}

Sample Trial::sample() {
  if (const std::optional<Seconds> time = workload_->time_taken()) {
    as_checking(&Workload::check_output);
    Sample sample{.nanoseconds = time->count() * 1e9};
    plan_.observe(sample);
    return sample;
  }
  // A busy device can keep one run waiting for long enough to look like a broken clock.
  constexpr int attempts = 3;
  for (int attempt = 1;; ++attempt) {
    as_checking(&Workload::poison_output);
    const Timing timing = time_calls();
    const double scale = 1e9 / static_cast<double>(calls_);
    Sample sample{.calls = calls_,
                  .nanoseconds = timing.measured.count() * scale,
                  .cpu_nanoseconds = timing.cpu.count() * scale};
    plan_.observe(sample);
    as_checking(&Workload::check_output);
    // No verdict will rest on a sample that is known to have had company.
    if (is_believable(timing) || (sample.has(sample_flag::busy) && sample.nanoseconds > 0)) {
      if (hold_failed_) {
        sample.flags.emplace_back(sample_flag::launches_timed);
      }
      return sample;
    }
    if (attempt == attempts) {
      throw std::runtime_error(
          fmt::format("the device's events are {:.3g} s apart, but the calls took {:.3g} s",
                      timing.measured.count(), timing.wall.count()));
    }
  }
}

/// Ends on a run of the full length, which is the warm-up. It goes by the wall clock, which is what
/// checking is weighed against.
void Trial::calibrate(Seconds wanted) {
  constexpr double boldest_step = 10;
  constexpr double margin = 1.2;
  Seconds wall = time_calls().wall;
  for (; wall < wanted; wall = time_calls().wall) {
    const double step = std::min(boldest_step, margin * wanted / wall);
    calls_ = static_cast<std::int64_t>(std::ceil(static_cast<double>(calls_) * step));
  }
  holding_ = plan_.timer == Timer::held_events && wall / calls_ < longest_held_call;
}

Trial::Timing Trial::time_calls() {
  plan_.announce(static_cast<double>(calls_ + 1));
  workload_->enqueue(Turn::decoy);  // It also wakes the device, which idled during the check.
  if (plan_.is_on_host && spread_threads() > 0) {
    workload_->enqueue(Turn::decoy);  // Their caches stayed behind.
  }
  Timing total;
  for (std::int64_t left = calls_; left > 0;) {
    const std::int64_t calls = holding_ ? std::min(left, most_held_calls) : left;
    if (const std::optional<Timing> batch =
            time_batch(calls, calls == left ? Turn::last : Turn::repeat)) {
      total = {total.measured + batch->measured, total.wall + batch->wall, total.cpu + batch->cpu};
      left -= calls;
    } else {
      holding_ = false;
      hold_failed_ = true;
      return time_calls();
    }
  }
  return total;
}

std::optional<Trial::Timing> Trial::time_batch(std::int64_t calls, Turn final_turn) {
  Stream& stream = workload_->site().stream;
  const bool by_events = plan_.timer != Timer::host_clock;
  if (!by_events) {
    stream.synchronize();
  }
  if (holding_ && !stream.hold(hold_patience)) {
    return std::nullopt;
  }
  const Seconds cpu_before = process_cpu_time();
  Stopwatch watch;
  if (by_events) {
    stream.record(*start_);
  }
  for (std::int64_t call = 1; call < calls; ++call) {
    workload_->enqueue(Turn::repeat);
  }
  workload_->enqueue(final_turn);
  if (!by_events) {
    stream.synchronize();
    const Seconds wall = watch.elapsed();
    return Timing{wall, wall, process_cpu_time() - cpu_before};
  }
  stream.record(*stop_);
  if (holding_) {
    watch = {};
    if (!stream.let_go()) {
      stream.synchronize();
      return std::nullopt;
    }
  }
  const Seconds device = stop_->time_since(*start_);
  return Timing{device, watch.elapsed(), process_cpu_time() - cpu_before};
}

bool Trial::is_believable(const Timing& timing) const {
  return plan_.clock == Clock::simulated ? timing.measured.count() > 0
                                         : is_plausible(timing.measured, timing.wall);
}

Seconds Trial::as_checking(void (Workload::*step)()) {
  const Stopwatch watch;
  std::invoke(step, *workload_);
  const Seconds elapsed = watch.elapsed();
  check_time_ += elapsed;
  return elapsed;
}

}  // namespace gpuvet::bench
