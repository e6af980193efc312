#include "runner/measuring.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/problem_id.h"
#include "model/result/metrics.h"

namespace gpuvet {
namespace {

Measurement& measurement_for(Run& run, const Measurement& description) {
  const auto found =
      std::ranges::find(run.measurements, description.check.id,
                        [](const Measurement& m) -> const std::string& { return m.check.id; });
  return found != run.measurements.end() ? *found : run.measurements.emplace_back(description);
}

void discard_samples(Run& run, const CaseResult& check) {
  Measurement& measurement = measurement_for(run, {check});
  const std::string gemm_type =
      measurement.check.gemm_type;  // A dead worker's result lacks the type.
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

/// Returns the value of --dtype that named this type, such as "fp8" for e4m3, or "" if none did.
/// To a target that runs layers, "f16" names f16w.
std::string name_as_typed(const RunConfig& config, DType dtype) {
  std::string name;
  for (const std::string& typed : config.dtypes_as_typed) {
    const std::vector<DType> named = typed == "all" ? std::vector<DType>() : parse_dtypes(typed);
    if (std::ranges::count(named, dtype) > 0 ||
        (name.empty() && std::ranges::count(named, dtype, as_weight_type) > 0)) {
      name = typed;
    }
  }
  return name;
}

/// The problem's id with `type` for its data type, and without its layout if any layout will do.
std::string request_for(const GemmProblem& problem, const std::string& type, bool in_any_layout) {
  std::vector<std::string> groups;
  for (GemmProblem group : groups_of(problem)) {
    std::string prefix(name_of(group.dtype));
    if (in_any_layout) {
      const Arrangement plain;
      group.layout = plain.layout;
      group.transpose_a = plain.transpose_a;
      group.transpose_b = plain.transpose_b;
      group = with_storage(group);
      prefix += '_' + to_string(plain);
    }
    groups.push_back(type + problem_id(group).substr(prefix.size()));
  }
  return join(groups, "_and_");
}

void mark_gemm_requested(const RunConfig& config, const std::string& problem, CaseResult& check) {
  const GemmProblem parsed = parse_problem(problem);
  const std::string dtype(name_of(parsed.dtype));
  const std::string type = name_as_typed(config, parsed.dtype);
  if (!config.shapes.empty()) {
    // With no --dtype, a plain MxNxK is a layer in each of the default weight types.
    const bool has_default_types = config.dtypes.empty() && is_weight_type(parsed.dtype) &&
                                   std::ranges::count(config.shapes, problem) == 0 &&
                                   std::ranges::count(config.shapes, to_string(parsed.shape)) > 0;
    const bool all_types =
        has_default_types || std::ranges::count(config.dtypes_as_typed, "all") > 0;
    const std::string own_type = all_types ? "any-type" : dtype;
    check.requested = request_for(parsed, type.empty() ? own_type : type, config.all_layouts);
    return;
  }
  // A library may decline part of a set, but a shape that did not fit in memory was never tried.
  const bool did_not_fit = config.shape_set != name_of(ShapeSet::by_device) &&
                           check.skip_reason == SkipReason::out_of_memory;
  check.requested = did_not_fit ? problem : type;
}

}  // namespace

WorkerJob bench_job(const Run& run, const RunConfig& config) {
  WorkerJob job = job_for("gpuvet-bench", run, config);
  for (const Measurement& measurement : run.measurements) {
    if (measurement.check.outcome != Outcome::passed) {
      job.task.skip.push_back(measurement.check.id);
    }
  }
  return job;
}

void record_measurement(const Message& message, int round, Run& run) {
  if (const auto* measuring = std::get_if<message::Measuring>(&message)) {
    measurement_for(run, measuring->measurement);
  } else if (const auto* measured = std::get_if<message::Measured>(&message)) {
    const Measurement& latest = measured->measurement;
    if (latest.check.outcome != Outcome::passed) {
      discard_samples(run, latest.check);
    } else {
      add_samples(latest, round, measurement_for(run, {latest.check}));
    }
  } else if (const auto* death = std::get_if<CaseResult>(&message)) {
    discard_samples(run, *death);
  } else if (const auto* cost = std::get_if<SweepCost>(&message)) {
    run.sweep_cost.total_seconds += cost->total_seconds;
    run.sweep_cost.check_seconds += cost->check_seconds;
  } else {
    record_common_message(message, run);
  }
}

void mark_requested(const RunConfig& config, Run& run) {
  for (Measurement& row : run.measurements) {
    if (row.is_plain_gemm()) {
      mark_gemm_requested(config, row.check.id.substr(gemm_prefix.size()), row.check);
    }
  }
}

void mark_requested_loads(const RunConfig& config, Run& run) {
  if (config.command != Cmd::burn) {  // Any other load ignores the user's shapes and types.
    return;
  }
  for (CaseResult& check : run.health.checks) {
    if (check.id.starts_with(health_case::gemm_prefix)) {
      const std::string problem = check.id.substr(health_case::gemm_prefix.size());
      mark_gemm_requested(config, problem, check);
    }
  }
}

std::string describe_time_left(Seconds left) {
  const auto seconds = static_cast<int>(std::ceil(std::clamp(left.count(), 0.0, 1e7)));
  return fmt::format("up to {}:{:02} left", seconds / 60, seconds % 60);
}

}  // namespace gpuvet
