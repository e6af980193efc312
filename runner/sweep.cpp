#include "runner/sweep.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "runner/plan.h"

namespace gpuvet {
namespace {

/// Each round is a fresh process, because one process cannot see how much processes differ.
constexpr int rounds = 5;

Measurement& measurement_for(Run& run, const Measurement& description) {
  const auto found = std::ranges::find(run.measurements, description.check.id,
                                       [](const Measurement& m) { return m.check.id; });
  return found != run.measurements.end() ? *found : run.measurements.emplace_back(description);
}

/// One bad round voids them all: no time stands for a call that is sometimes wrong.
void void_measurement(Run& run, const CaseResult& check) {
  Measurement& measurement = measurement_for(run, {check});
  measurement.check = check;
  measurement.samples.clear();
}

void take(const Message& message, int round, Run& run) {
  if (const auto* measuring = std::get_if<message::Measuring>(&message)) {
    measurement_for(run, measuring->measurement);
  } else if (const auto* measured = std::get_if<message::Measured>(&message)) {
    const Measurement& latest = measured->measurement;
    if (latest.check.outcome != Outcome::passed) {
      void_measurement(run, latest.check);
    }
    measurement_for(run, latest).occupancy = latest.occupancy;
    for (Sample sample : latest.samples) {
      sample.round = round;
      measurement_for(run, latest).samples.push_back(sample);
    }
  } else if (const auto* death = std::get_if<CaseResult>(&message)) {
    void_measurement(run, *death);
  } else if (const auto* kernel = std::get_if<KernelRecord>(&message)) {
    add_kernel(run.kernels, *kernel);
  } else if (const auto* cost = std::get_if<SweepCost>(&message)) {
    run.sweep_cost.total_seconds += cost->total_seconds;
    run.sweep_cost.check_seconds += cost->check_seconds;
  }
}

WorkerJob sweep_job(const Run& run, const Settings& settings, Timeout timeout) {
  WorkerJob job = job_for("gpuvet-bench", run, settings, timeout);
  if (!settings.sweep.empty()) {
    job.arguments.push_back("--sweep=" + settings.sweep);
  }
  job.arguments.push_back("--shapes=" + settings.shape_set);
  for (const std::string& shape : settings.shapes) {
    job.arguments.push_back("--shape=" + shape);
  }
  for (const std::string& dtype : settings.dtypes) {
    job.arguments.push_back("--dtype=" + dtype);
  }
  for (const Measurement& measurement : run.measurements) {
    if (measurement.check.outcome != Outcome::passed) {
      job.arguments.push_back("--skip=" + measurement.check.id);
    }
  }
  return job;
}

void record_settings(const SweepRequest& request, Settings& settings) {
  settings.shape_set = name_of(request.shape_set);
  for (const Shape& shape : request.shapes) {
    settings.shapes.push_back(to_string(shape));
  }
  for (const DType dtype : request.dtypes) {
    settings.dtypes.emplace_back(name_of(dtype));
  }
}

}  // namespace

void sweep(const SweepRequest& request, Timeout timeout, Result& result, Progress& progress) {
  record_settings(request, result.settings);
  std::vector<Run*> live;
  std::ranges::transform(result.runs, std::back_inserter(live), [](Run& run) { return &run; });

  // Rounds go outermost, so that a slow spell of the machine falls on all the targets alike.
  for (int round = 0; round < rounds && !live.empty(); ++round) {
    for (Run* run : std::exchange(live, {})) {
      const PlanEnd end = supervise_plan(
          sweep_job(*run, result.settings, timeout), *run, [] { return Sequel::restart; },
          [&](const Message& message) {
            if (const auto* step = std::get_if<message::Step>(&message)) {
              progress.update(fmt::format("{}: timing, round {} of {}: {}", run->label, round + 1,
                                          rounds, step->what));
            }
            take(message, round, *run);
          });
      record_plan_end(end, "bench", *run, result);
      if (!end.unusable && end.planned > 0) {
        live.push_back(run);
      }
    }
  }
  for (const Run& run : result.runs) {
    const auto& [total, checking] = run.sweep_cost;
    if (total > 0) {
      progress.finish(fmt::format("{}: timed for {:.1f} s, {:.0f}% of it checking the output",
                                  run.label, total, 100 * checking / total));
    }
  }
}

}  // namespace gpuvet
