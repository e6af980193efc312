#include "bench/sampler.h"

#include "core/hash.h"
#include "loaders/errors.h"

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
      row.timer != Timer::host_clock && device.has_own_clock() ? "device-events" : "host-clock";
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
    worker_.send(message::Measuring{*current_});
  }
  is_reported_ = false;
  if (current_->check.outcome != Outcome::passed) {
    return *current_;
  }
  try {
    worker_.begin_case(id);
    if (!trial_) {
      trial_ = std::make_unique<Trial>(row.prepare(hash(id, worker_.options().seed)), plan_for(row),
                                       check_time_);
      current_->occupancy = trial_->workload().occupancy();
      if (trial_->algorithm()) {
        current_->algorithms = {*trial_->algorithm()};
      }
    }
    if (!worker_.options().energy) {
      current_->samples.push_back(trial_->sample());
    } else if (monitor_ != nullptr) {
      current_->joules = trial_->joules_per_call([&] { return monitor_->power_milliwatts(); });
    }
    return *current_;
  } catch (const BadSample& error) {
    current_->check = {id, Outcome::failed, error.what(), finding_class::wrong_result};
  } catch (const Unsupported& reason) {
    current_->check = {id, Outcome::skipped, reason.what()};
  } catch (const std::runtime_error& error) {
    current_->check = {id, Outcome::failed, error.what()};
  }
  current_->samples.clear();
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
  // Where the host is the device, launching is part of its work.
  const bool is_host = rig_.device.kind == DeviceKind::cpu;
  return {.timer = row.timer == Timer::held_events && is_host ? Timer::events : row.timer,
          .clock = rig_.stack.simulated && !is_host ? Clock::simulated : Clock::real,
          .length = worker_.options().serve ? interleaved_slice
                    : is_host               ? cpu_sample
                                            : gpu_sample,
          .is_on_host = is_host,
          .announce = [this, id = row.description.check.id, flops = row.description.flops](
                          double calls) { worker_.begin_case(id, calls * flops); },
          .observe = [this](Sample& sample) { observe(sample); }};
}

void Sampler::observe(Sample& sample) const {
  if (monitor_ == nullptr) {
    return;
  }
  const DeviceReadings readings = monitor_->read();
  Figure others = monitor_->processes();
  if (others) {
    others = std::max<std::int64_t>(*others - 1 - worker_.options().peers, 0);
  }
  for (const auto& [name, figure] : {std::pair{"clock_mhz", readings.clock_mhz},
                                     {"memory_clock_mhz", readings.memory_clock_mhz},
                                     {"temperature_celsius", readings.temperature_celsius},
                                     {"power_milliwatts", readings.power_milliwatts},
                                     {"other_processes", others}}) {
    if (figure) {
      sample.telemetry[name] = static_cast<double>(*figure);
    }
  }
  sample.throttle_reasons = readings.throttle_reasons.value_or(std::vector<std::string>{});
  if (std::ranges::any_of(sample.throttle_reasons,
                          [](const std::string& reason) { return reason != power_cap_reason; })) {
    sample.flags.emplace_back(sample_flag::throttled);
  }
  if (others > 0) {
    sample.flags.emplace_back(sample_flag::busy);
  }
}

void Sampler::end_row() {
  trial_.reset();  // First, so that a death while releasing is still this row's.
  report();
  current_.reset();
}

}  // namespace gpuvet::bench
