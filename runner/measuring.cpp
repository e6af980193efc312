#include "runner/measuring.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/metrics.h"

namespace gpuvet {
namespace {

Measurement& measurement_for(Run& run, const Measurement& description) {
  const auto found =
      std::ranges::find(run.measurements, description.check.id,
                        [](const Measurement& m) -> const std::string& { return m.check.id; });
  return found != run.measurements.end() ? *found : run.measurements.emplace_back(description);
}

void void_measurement(Run& run, const CaseResult& check) {
  Measurement& measurement = measurement_for(run, {check});
  const std::string gemm_type = measurement.check.gemm_type;  // A dead worker cannot repeat it.
  measurement.check = check;
  measurement.check.gemm_type = gemm_type;
  measurement.samples.clear();
  measurement.checked_calls.reset();
  update_readings(measurement);
}

void add_samples(const Measurement& latest, int round, Measurement& known) {
  known.occupancy = latest.occupancy;
  for (const AlgorithmRecord& algorithm : latest.algorithms) {
    append_new(known.algorithms, algorithm);
  }
  known.checked_calls = known.checked_calls.value_or(0) + latest.checked_calls.value_or(0);
  for (const Sample& sample : latest.samples) {
    known.samples.emplace_back(sample).round = round;
  }
  update_readings(known);
}

std::vector<std::string> words_for(const auto& items, auto word_for) {
  std::vector<std::string> words;
  words.reserve(items.size());
  for (const auto& item : items) {
    words.emplace_back(word_for(item));
  }
  return words;
}

}  // namespace

void record_settings(const SweepRequest& request, Settings& settings) {
  const GemmChoice& gemms = request.gemms;
  settings.shape_set = join(words_for(gemms.sets, name_of<ShapeSet>), ",");
  settings.shapes = words_for(gemms.problems, shape_word);
  settings.dtypes = words_for(gemms.dtypes, name_of<DType>);
  settings.layouts =
      words_for(gemms.arrangements, [](const Arrangement& one) { return to_string(one); });
  settings.cache = name_of(gemms.cache);
  if (gemms.algorithms > 1) {
    settings.algorithms = gemms.algorithms;
  }
  if (gemms.warm_up_seconds > 0) {
    settings.warm_up_seconds = gemms.warm_up_seconds;
  }
  if (request.short_sweeps) {
    settings.short_sweeps = true;
  }
  if (request.budget) {
    settings.budget_seconds = request.budget->count();
  }
}

WorkerJob bench_job(const Run& run, const Settings& settings, Timeout timeout) {
  WorkerJob job = job_for("gpuvet-bench", run, settings, timeout);
  const auto add = [&](std::string_view flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      job.arguments.push_back(fmt::format("--{}={}", flag, value));
    }
  };
  add("sweep", {settings.sweep.empty() ? "gemm" : settings.sweep});
  add("shapes", {settings.shape_set});
  add("shape", settings.shapes);
  add("dtype", settings.dtypes);
  add("layout", settings.layouts);
  add("cache", {settings.cache});
  add("algorithms", {std::to_string(settings.algorithms.value_or(1))});
  add("warm-up", {fmt::format("{}", settings.warm_up_seconds.value_or(0))});
  if (settings.short_sweeps.value_or(false)) {
    job.arguments.emplace_back("--short-sweeps");
  }
  for (const Measurement& measurement : run.measurements) {
    if (measurement.check.outcome != Outcome::passed) {
      add("skip", {measurement.check.id});
    }
  }
  return job;
}

void take_measurement(const Message& message, int round, Run& run) {
  if (const auto* measuring = std::get_if<message::Measuring>(&message)) {
    measurement_for(run, measuring->measurement);
  } else if (const auto* measured = std::get_if<message::Measured>(&message)) {
    const Measurement& latest = measured->measurement;
    if (latest.check.outcome != Outcome::passed) {
      void_measurement(run, latest.check);
    } else {
      add_samples(latest, round, measurement_for(run, {latest.check}));
    }
  } else if (const auto* death = std::get_if<CaseResult>(&message)) {
    void_measurement(run, *death);
  } else if (const auto* cost = std::get_if<SweepCost>(&message)) {
    run.sweep_cost.total_seconds += cost->total_seconds;
    run.sweep_cost.check_seconds += cost->check_seconds;
  } else {
    take_common(message, run);
  }
}

void mark_requested(const SweepRequest& request, Run& run) {
  const bool names_sets = request.gemms.sets != std::vector{ShapeSet::by_device};
  for (Measurement& row : run.measurements) {
    if (!row.is_plain_gemm()) {
      continue;
    }
    const auto named = request.named_types.find(row.dtype);
    const std::string type = named != request.named_types.end() ? named->second : "";
    const std::string problem = row.check.id.substr(gemm_prefix.size());
    if (!request.gemms.problems.empty()) {
      const std::string own_type = request.all_types ? "any-type" : row.dtype;
      row.check.requested =
          (type.empty() ? own_type : type) +
          (request.all_layouts ? '_' + row.shape : problem.substr(row.dtype.size()));
    } else {
      // A library may decline some of a set, but a row that did not fit was never put to it.
      const bool did_not_fit = names_sets && row.check.skip_reason == SkipReason::out_of_memory;
      row.check.requested = did_not_fit ? problem : type;
    }
  }
}

std::string describe_time_left(Seconds left) {
  const auto seconds = static_cast<int>(std::ceil(std::clamp(left.count(), 0.0, 1e7)));
  return fmt::format("up to {}:{:02} left", seconds / 60, seconds % 60);
}

}  // namespace gpuvet
