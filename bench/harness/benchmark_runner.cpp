#include "bench/harness/benchmark_runner.h"

#include <fmt/format.h>

#include "core/hash.h"
#include "loaders/api/errors.h"

namespace gpuvet::bench {
namespace {

/// The benchmark's description, with defaults for the fields that it leaves empty.
Measurement with_defaults(const Benchmark& benchmark, const Device& device) {
  Measurement result = benchmark.description;
  result.check.outcome = Outcome::passed;
  result.math_mode = result.math_mode.empty() ? "default" : result.math_mode;
  result.cache_mode = result.cache_mode.empty() ? "warm" : result.cache_mode;
  result.timer = uses_events(benchmark.timer) && !device.is_host() ? "device-events" : "host-clock";
  return result;
}

}  // namespace

const Measurement& BenchmarkRunner::sample(const Benchmark& benchmark) {
  const std::string& id = benchmark.id();
  if (!current_ || current_->check.id != id) {
    end_benchmark();
    current_ = with_defaults(benchmark, context_.device());
    current_->method = timing_config(benchmark).method.name;
    if (const double seconds = worker_.config().warm_up_seconds.value_or(0); seconds > 0) {
      current_->method += fmt::format(" after {} s", seconds);
    }
    // Host-timed calls use the bus or the driver's locks, which all the devices share.
    if (benchmark.timer == Timer::host_clock) {
      worker_.await_turn();
    }
    worker_.send(message::Measuring{*current_});
  }
  is_reported_ = false;
  if (current_->check.outcome != Outcome::passed) {
    return *current_;
  }
  try {
    worker_.begin_case(id);
    if (!sampler_) {
      sampler_ = std::make_unique<Sampler>(benchmark.make_workload(hash(id, worker_.config().seed)),
                                           timing_config(benchmark), check_time_);
      current_->occupancy = sampler_->workload().occupancy();
      if (sampler_->algorithm()) {
        current_->algorithms = {*sampler_->algorithm()};
      }
    }
    current_->samples.push_back(sampler_->sample());
    current_->checked_calls = current_->checked_calls.value_or(0) + sampler_->checked_calls();
    return *current_;
  } catch (const WrongOutput& error) {
    current_->check = {id, Outcome::failed, error.what(), finding_class::wrong_result};
  } catch (const Unsupported& refusal) {
    current_->check = benchmark.judge_refusal ? benchmark.judge_refusal(refusal)
                                              : skipped_case(id, refusal.reason(), refusal.what());
  } catch (const std::runtime_error& error) {
    current_->check = {id, Outcome::failed, error.what()};
  }
  current_->check.gemm_type = benchmark.description.check.gemm_type;
  current_->samples.clear();
  current_->checked_calls.reset();
  sampler_.reset();
  return *current_;
}

void BenchmarkRunner::report() {
  if (!current_ || std::exchange(is_reported_, true)) {
    return;
  }
  if (!current_->is_roof() || current_->check.outcome == Outcome::failed) {
    ++outcomes_[current_->check.outcome];
  }
  worker_.send(message::Measured{*current_});
  current_->samples.clear();
  current_->checked_calls.reset();
  if (current_->check.outcome == Outcome::failed) {
    worker_.restart_if_dead(context_);
  }
}

ExitCode BenchmarkRunner::finish() {
  end_benchmark();
  worker_.send(SweepCost{watch_.elapsed().count(), check_time_.count()});
  if (outcomes_[Outcome::failed] > 0) {
    return ExitCode::finding;
  }
  const bool all_skipped = outcomes_[Outcome::skipped] > 0 && outcomes_[Outcome::passed] == 0;
  return all_skipped ? ExitCode::unavailable : ExitCode::ok;
}

TimingConfig BenchmarkRunner::timing_config(const Benchmark& benchmark) const {
  const WorkerTask& task = worker_.task();
  // On a CPU, launching is part of the device's work, so the stream is never blocked.
  const bool is_host = device_stack_.device.kind == DeviceKind::cpu;
  TimingMethod method = task.serve                                        ? interleaved
                        : is_host || benchmark.timer == Timer::host_clock ? burst
                                                                          : steady_state;
  if (is_host && !task.serve && worker_.target().python) {
    method.sample_time = python_burst_time;
  }
  if (task.measure_energy && monitor_ != nullptr) {
    method = method.extended_for_power(monitor_->power_lag());
  }
  method.min_warm_up =
      std::max(method.min_warm_up, Seconds(task.config.warm_up_seconds.value_or(0)));
  return {.timer =
              benchmark.timer == Timer::blocked_events && is_host ? Timer::events : benchmark.timer,
          .clock = device_stack_.stack.simulated && !is_host ? Clock::simulated : Clock::real,
          .method = method,
          .is_on_host = is_host,
          .monitor = monitor_,
          .peers = task.peers,
          .before_calls = [this, id = benchmark.id(), flops = benchmark.description.flops](
                              double calls) { worker_.begin_case(id, calls * flops); }};
}

void BenchmarkRunner::end_benchmark() {
  sampler_.reset();  // Before report(), so that a crash in clean-up is blamed on this benchmark.
  report();
  current_.reset();
}

}  // namespace gpuvet::bench
