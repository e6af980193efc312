#include "bench/harness/sampler.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bench/harness/telemetry.h"
#include "loaders/api/errors.h"

namespace gpuvet::bench {
namespace {

/// The host's clock may show this many times the events' time before the events count as broken.
constexpr double max_host_overhead = 20;

/// One sample's length of a warm-up.
struct WarmUpWindow {
  double seconds = 0;
  double clock_mhz = 0;
};

constexpr std::size_t windows_to_settle = 4;

/// True if the last two windows are within 1% of the two before, in both time and clock. Pairs are
/// compared because a power limit makes the clock swing from one window to the next.
bool has_settled(std::span<const WarmUpWindow> windows) {
  const auto is_stable = [windows](double WarmUpWindow::* value) {
    const auto last = windows.last(windows_to_settle);
    const double before = last[0].*value + last[1].*value;
    return std::abs(last[2].*value + last[3].*value - before) <= 0.01 * before;
  };
  return windows.size() >= windows_to_settle && is_stable(&WarmUpWindow::seconds) &&
         is_stable(&WarmUpWindow::clock_mhz);
}

}  // namespace

bool is_plausible(Seconds device, Seconds wall) {
  return device <= 1.1 * wall && device >= wall / max_host_overhead;
}

Sampler::Sampler(std::unique_ptr<Workload> workload, TimingConfig config, Seconds& check_time)
    : workload_(std::move(workload)), config_(std::move(config)), check_time_(check_time) {
  if (workload_->measured_time()) {
    return;
  }
  const std::vector<AlgorithmRecord> algorithms = workload_->list_algorithms();
  if (!algorithms.empty()) {
    algorithm_ = algorithms.front();
  }
  verify();
  calibrate();
  checked_calls_ = workload_->set_calls_per_sample(calls_);
  if (algorithms.size() > 1) {
    choose_algorithm(algorithms);
  }
}

/// The first call may compile or load a kernel, so it is never timed.
void Sampler::verify() {
  config_.before_calls(2);
  run_check(&Workload::verify);
  busy_time_ = {};
}

/// Finds how many calls fill a sample, and whether the stream must be blocked for them.
void Sampler::calibrate() {
  const bool may_block = config_.timer == Timer::blocked_events;
  if (config_.clock == Clock::simulated) {
    // A simulated clock is exact, so more calls would only waste the host's time.
    calls_ = workload_->begin_loop(4);
    timer_.block_stream = may_block;
    return;
  }
  constexpr double max_growth = 10;
  constexpr double margin = 1.1;
  const Seconds wanted = config_.method.sample_time;
  // The host's clock bounds the search, in case the device's is broken.
  const auto duration = [](const Timing& run) {
    return std::max(run.wall / max_host_overhead, run.measured);
  };
  Timing timing = time_calls();
  for (; duration(timing) < wanted && !is_cut_short_; timing = time_calls()) {
    const double growth = std::min(max_growth, margin * wanted / duration(timing));
    calls_ = static_cast<std::int64_t>(std::ceil(static_cast<double>(calls_) * growth));
  }
  // Blocking leaves the device idle while calls are queued, so it is used only if the host can
  // barely keep up. Behind a call of 1 ms or more, the next is always queued in time.
  const Seconds call = duration(timing) / calls_;
  timer_.block_stream = may_block && call < Seconds(1e-3) && call < 2 * timing.launch_time;
}

/// Every candidate is verified and checked, so that a fast but wrong algorithm cannot win.
void Sampler::choose_algorithm(const std::vector<AlgorithmRecord>& algorithms) {
  warm_up();
  Seconds best = Seconds::max();
  for (const AlgorithmRecord& algorithm : algorithms) {
    workload_->use_algorithm(algorithm);
    try {
      verify();
      run_check(&Workload::poison_output);
      const Seconds time = time_calls().measured;
      run_check(&Workload::check_output);
      if (time < best) {
        best = time;
        algorithm_ = algorithm;
      }
    } catch (const WrongOutput& error) {
      throw WrongOutput(fmt::format("{}\nwith the algorithm {}", error.what(), algorithm.name));
    } catch (const Unsupported&) {
      continue;
    }
  }
  workload_->use_algorithm(algorithm_.value());
  verify();
}

void Sampler::warm_up() {
  const TimingMethod& method = config_.method;
  std::vector<WarmUpWindow> windows;
  const auto needs_more = [&] {
    return busy_time_ < method.min_warm_up ||
           (busy_time_ < method.max_warm_up && !has_settled(windows));
  };
  while (config_.clock == Clock::real && needs_more()) {
    std::int64_t clock_mhz = 0;
    const Seconds busy_before = busy_time_;
    const Seconds call = time_window([&] {
      clock_mhz = config_.monitor != nullptr ? config_.monitor->read().clock_mhz.value_or(0) : 0;
    });
    // A window counts as a whole sample, because events omit the time that a stream was blocked.
    busy_time_ = std::max(busy_before + method.sample_time, busy_time_);
    windows.push_back({call.count(), static_cast<double>(clock_mhz)});
  }
  is_unsettled_ = method.max_warm_up > Seconds() && windows.size() >= windows_to_settle &&
                  !has_settled(windows);
}

/// A loop that is cut short is repeated until it fills the window.
Seconds Sampler::time_window(std::function<void()> while_running) {
  Timing timing = time_calls(std::move(while_running));
  Seconds measured = timing.measured;
  std::int64_t calls = calls_;
  const auto length = [&] { return std::max(timing.measured, timing.wall); };
  for (Seconds elapsed = length(); is_cut_short_ && elapsed < config_.method.sample_time;
       elapsed += length()) {
    workload_->repeat_loop();
    timing = timer_.time(calls_);
    measured += timing.measured;
    calls += calls_;
  }
  return measured / calls;
}

Sample Sampler::sample() {
  Sample sample;
  const auto read_sensors = [&] {
    if (config_.monitor != nullptr) {
      add_telemetry(*config_.monitor, config_.peers, sample);
    }
  };
  if (const std::optional<Seconds> time = workload_->measured_time()) {
    run_check(&Workload::check_output);
    sample.nanoseconds = time->count() * 1e9;
    read_sensors();
    return sample;
  }
  // On a busy device, one attempt can wait long enough to look like a broken clock.
  constexpr int attempts = 3;
  for (int attempt = 1;; ++attempt) {
    if (!std::exchange(is_warm_, true)) {
      warm_up();
    }
    const Seconds check_time_before = check_time_;
    run_check(&Workload::poison_output);
    sample = {.calls = calls_};
    const Seconds busy_before = busy_time_;
    const Timing timing = time_calls(read_sensors);
    sample.nanoseconds = timing.measured.count() * 1e9 / static_cast<double>(calls_);
    sample.cpu_nanoseconds = timing.cpu.count() * 1e9 / static_cast<double>(calls_);
    add_energy(sample, busy_before);
    run_check(&Workload::check_output);
    // A GPU's clock rises again during a long check, such as one on the host.
    if (config_.method.max_warm_up > Seconds() &&
        check_time_ - check_time_before > std::max(config_.method.sample_time, timing.measured)) {
      is_warm_ = false;
      busy_time_ = {};
    }
    // The host's clock cannot check a simulated device's events, or those of a device that another
    // process is using. No verdict rests on a sample from the latter.
    const bool can_check = config_.clock == Clock::real && !sample.has(sample_flag::busy);
    if (can_check ? is_plausible(timing.measured, timing.wall) : sample.nanoseconds > 0) {
      break;
    }
    if (attempt == attempts) {
      throw std::runtime_error(fmt::format(
          "the device's events measured {:.3g} s, but the host's clock measured {:.3g} s",
          timing.measured.count(), timing.wall.count()));
    }
  }
  sample.telemetry.merge(workload_->readings());
  if (timer_.block_failed) {
    sample.flags.emplace_back(sample_flag::launches_timed);
  }
  if (is_unsettled_) {
    sample.flags.emplace_back(sample_flag::unsettled);
  }
  return sample;
}

/// A power reading is valid only if the calls have kept the device busy for the sensor's lag.
void Sampler::add_energy(Sample& sample, Seconds busy_before) const {
  constexpr double min_call_nanoseconds = 20'000;  // Shorter calls are largely launch overhead.
  // Behind a blocked stream, the simulator's clock has no launch overhead however short the call.
  const bool is_exact =
      config_.clock == Clock::simulated && timer_.block_stream && !timer_.block_failed;
  const auto power = sample.telemetry.find("power_milliwatts");
  if (power == sample.telemetry.end() || !uses_events(config_.timer) || is_cut_short_ ||
      (sample.nanoseconds < min_call_nanoseconds && !is_exact)) {
    return;
  }
  if (config_.clock == Clock::simulated ||
      (!timer_.block_stream && busy_before >= config_.monitor->power_lag())) {
    sample.telemetry["joules"] = power->second * 1e-3 * sample.nanoseconds * 1e-9;
  }
}

Timing Sampler::time_calls(std::function<void()> while_running) {
  if (const std::int64_t allowed = workload_->begin_loop(calls_); allowed < calls_) {
    calls_ = allowed;
    is_cut_short_ = timer_.always_wakes_device = true;
  }
  const Timing timing = timer_.time(calls_, std::move(while_running));
  busy_time_ += std::max(Seconds(), timing.measured);
  return timing;
}

void Sampler::run_check(void (Workload::*step)()) {
  const Stopwatch watch;
  std::invoke(step, *workload_);
  check_time_ += watch.elapsed();
}

}  // namespace gpuvet::bench
