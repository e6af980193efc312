#include "bench/sweep.h"

#include <benchmark/benchmark.h>

#include "core/hash.h"
#include "loaders/errors.h"

namespace gpuvet::bench {
namespace {

/// With what is usual in the place of all that the row leaves unsaid.
Measurement described(Measurement row, const Device& device) {
  row.check.outcome = Outcome::passed;
  row.math_mode = "default";
  if (row.timer.empty()) {
    row.timer = device.has_own_clock() ? "device-events" : "host-clock";
  }
  if (row.cache_mode.empty()) {
    row.cache_mode = "warm";
  }
  return row;
}

void add_counters(const Measurement& measurement, const Sample& sample, benchmark::State& state) {
  const auto add = [&](const char* name, const Figure& figure, double scale = 1) {
    if (figure) {
      state.counters[name] = static_cast<double>(*figure) * scale;
    }
  };
  const double calls_per_second = 1e9 / sample.nanoseconds;
  if (measurement.flops > 0) {
    state.counters["flops_per_second"] = measurement.flops * calls_per_second;
  }
  add("bytes_per_second", measurement.bytes, calls_per_second);
  if (const std::optional<OccupancyRecord>& occupancy = measurement.occupancy) {
    add("registers", occupancy->registers);
    add("predicted_blocks", occupancy->predicted_blocks);
    add("reported_blocks", occupancy->reported_blocks);
  }
}

}  // namespace

Sweep::Sweep(const Worker& worker, const Engine& engine, const Rig& rig,
             const std::vector<Row>& rows)
    : worker_(worker), engine_(engine), rig_(rig) {
  const auto id_of = [](const Row& row) { return row.description.check.id; };
  std::vector<std::string> ids;
  std::ranges::transform(rows, std::back_inserter(ids), id_of);
  for (const std::string& id : worker.plan(ids)) {
    // A trial chooses its own number of calls, to keep its check cheap beside them.
    benchmark::RegisterBenchmark(id.c_str(), [this, row = *std::ranges::find(rows, id, id_of)](
                                                 benchmark::State& state) { run(state, row); })
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMicrosecond);
  }
}

ExitCode Sweep::finish() {
  report_current();
  worker_.send(SweepCost{watch_.elapsed().count(), check_time_.count()});
  if (outcomes_[Outcome::failed] > 0) {
    return ExitCode::finding;
  }
  const bool all_skipped = outcomes_[Outcome::skipped] > 0 && outcomes_[Outcome::passed] == 0;
  return all_skipped ? ExitCode::unavailable : ExitCode::ok;
}

void Sweep::run(benchmark::State& state, const Row& row) {
  const std::string& id = row.description.check.id;
  if (!current_ || current_->check.id != id) {
    report_current();
    current_ = described(row.description, engine_.device());
    worker_.send(message::Measuring{*current_});
  }
  if (current_->check.outcome == Outcome::passed) {
    try {
      current_->samples.push_back(take_sample(row));
    } catch (const Unsupported& reason) {
      current_->check = {id, Outcome::skipped, reason.what()};
    } catch (const std::runtime_error& error) {
      current_->check = {id, Outcome::failed, error.what()};
    }
  }
  if (current_->check.outcome != Outcome::passed) {
    current_->samples.clear();
    state.SkipWithError(current_->check.message.c_str());
    return;
  }
  const Sample& sample = current_->samples.back();
  while (state.KeepRunning()) {
    state.SetIterationTime(sample.nanoseconds * 1e-9);
  }
  state.counters["calls"] = static_cast<double>(sample.calls);
  add_counters(*current_, sample, state);
  state.SetLabel(describe_kind(rig_));
}

Sample Sweep::take_sample(const Row& row) {
  const std::string& id = row.description.check.id;
  if (!trial_) {
    worker_.begin_case(id);
    trial_ = std::make_unique<Trial>(row.prepare(hash(id, worker_.options().seed)),
                                     rig_.stack.simulated ? Clock::simulated : Clock::real,
                                     check_time_, [this, &row](double calls) {
                                       worker_.begin_case(row.description.check.id,
                                                          calls * row.description.flops);
                                     });
    current_->occupancy = trial_->workload().occupancy();
  }
  return trial_->sample();
}

void Sweep::report_current() {
  if (!current_) {
    return;
  }
  trial_.reset();
  ++outcomes_[current_->check.outcome];
  worker_.send(message::Measured{*current_});
  if (current_->check.outcome == Outcome::failed) {
    worker_.restart_if_dead(engine_);
  }
  current_.reset();
}

}  // namespace gpuvet::bench
