#include "bench/harness/sampler.h"

#include <fmt/format.h>

#include "bench/harness/refusal.h"
#include "core/hash.h"
#include "loaders/api/errors.h"

namespace gpuvet::bench {
namespace {

/// With what is usual in the place of all that the row leaves unsaid.
Measurement described(const Row& row, const Device& device) {
  Measurement measurement = row.description;
  measurement.check.outcome = Outcome::passed;
  if (measurement.math_mode.empty()) {
    measurement.math_mode = "default";
  }
  measurement.timer =
      row.timer != Timer::host_clock && !device.is_host() ? "device-events" : "host-clock";
  if (measurement.cache_mode.empty()) {
    measurement.cache_mode = "warm";
  }
  return measurement;
}

}  // namespace

const Measurement& Sampler::sample(const Row& row) {
  const std::string& id = row.description.check.id;
  if (!current_ || current_->check.id != id) {
    end_row();
    current_ = described(row, engine_.device());
    current_->method = plan_for(row).pacing.name;
    if (const double seconds = worker_.config().warm_up_seconds.value_or(0); seconds > 0) {
      current_->method += fmt::format(" after {} s", seconds);
    }
    // These use the bus or the driver's locks, which all the devices share.
    if (row.timer == Timer::host_clock) {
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
    if (!trial_) {
      trial_ = std::make_unique<Trial>(row.prepare(hash(id, worker_.config().seed)), plan_for(row),
                                       check_time_);
      current_->occupancy = trial_->workload().occupancy();
      if (trial_->algorithm()) {
        current_->algorithms = {*trial_->algorithm()};
      }
    }
    current_->samples.push_back(trial_->sample());
    current_->checked_calls = current_->checked_calls.value_or(0) + trial_->checked_calls();
    return *current_;
  } catch (const BadSample& error) {
    current_->check = {id, Outcome::failed, error.what(), finding_class::wrong_result};
  } catch (const Unsupported& refusal) {
    current_->check = judge_refusal(row, refusal, engine_);
  } catch (const std::runtime_error& error) {
    current_->check = {id, Outcome::failed, error.what()};
  }
  current_->check.gemm_type = row.description.check.gemm_type;
  current_->samples.clear();
  current_->checked_calls.reset();
  trial_.reset();
  return *current_;
}

void Sampler::report() {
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
    worker_.restart_if_dead(engine_);
  }
}

ExitCode Sampler::finish() {
  end_row();
  worker_.send(SweepCost{watch_.elapsed().count(), check_time_.count()});
  if (outcomes_[Outcome::failed] > 0) {
    return ExitCode::finding;
  }
  const bool all_skipped = outcomes_[Outcome::skipped] > 0 && outcomes_[Outcome::passed] == 0;
  return all_skipped ? ExitCode::unavailable : ExitCode::ok;
}

TrialPlan Sampler::plan_for(const Row& row) const {
  const WorkerTask& task = worker_.task();
  // Where the host is the device, launching is part of its work.
  const bool is_host = device_stack_.device.kind == DeviceKind::cpu;
  Pacing pacing = task.serve                                  ? interleaved
                  : is_host || row.timer == Timer::host_clock ? burst
                                                              : steady_state;
  if (task.measure_energy && monitor_ != nullptr) {
    pacing = pacing.long_enough_for(monitor_->power_lag());
  }
  pacing.shortest_warm_up =
      std::max(pacing.shortest_warm_up, Seconds(task.config.warm_up_seconds.value_or(0)));
  return {.timer = row.timer == Timer::held_events && is_host ? Timer::events : row.timer,
          .clock = device_stack_.stack.simulated && !is_host ? Clock::simulated : Clock::real,
          .pacing = pacing,
          .is_on_host = is_host,
          .monitor = monitor_,
          .peers = task.peers,
          .announce = [this, id = row.description.check.id, flops = row.description.flops](
                          double calls) { worker_.begin_case(id, calls * flops); }};
}

void Sampler::end_row() {
  trial_.reset();  // First, so that a death while releasing is still this row's.
  report();
  current_.reset();
}

}  // namespace gpuvet::bench
