#include "results/format/foreign_file.h"

#include <algorithm>

#include "core/json/json_mapping.h"
#include "core/text/text.h"
#include "results/format/benchmark_row.h"

namespace gpuvet {
namespace {

template <class T>
T field_or(const Json& object, const std::string& path, const char* name, T fallback) {
  if (object.contains(name) && !object[name].is_null()) {
    FieldReader(object, path)(name, fallback);
  }
  return fallback;
}

struct ForeignRow {
  std::string benchmark;
  std::string aggregate;  // Empty for a repetition.
  double nanoseconds = 0;
  double repetitions = 0;
  CaseResult check;
};

/// Before Google Benchmark 1.5, an aggregate is marked only by a suffix on its name.
void split_aggregate_suffix(ForeignRow& row) {
  for (const std::string suffix : {"_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"}) {
    if (row.benchmark.ends_with(suffix)) {
      row.aggregate = suffix.substr(1);
      row.benchmark.resize(row.benchmark.size() - suffix.size());
      return;
    }
  }
}

ForeignRow read_foreign_row(const Json& json, const std::string& path) {
  const auto text = [&](const char* name, const std::string& fallback = "") {
    return field_or(json, path, name, fallback);
  };
  ForeignRow row{.check = {.outcome = Outcome::passed}};
  FieldReader(json, path)("name", row.benchmark);
  if (text("run_type") != "iteration") {
    split_aggregate_suffix(row);
  }
  if (text("run_type") == "aggregate") {
    row.benchmark = text("run_name", row.benchmark);
    row.aggregate = text("aggregate_name", row.aggregate.empty() ? "other" : row.aggregate);
  }
  row.repetitions = field_or(json, path, "repetitions", 0);
  row.nanoseconds = field_or(json, path, "real_time", 0.0) *
                    nanoseconds_in(text("time_unit", "ns"), path + ".time_unit");
  if (field_or(json, path, "error_occurred", false)) {
    row.check = {.outcome = Outcome::failed, .message = text("error_message")};
  } else if (field_or(json, path, "skipped", false)) {
    row.check = {.outcome = Outcome::skipped, .message = text("skip_message")};
  }
  return row;
}

Measurement measurement_of(const std::vector<ForeignRow>& rows) {
  Measurement measurement{.check = {rows.front().benchmark, Outcome::passed}};
  std::map<std::string, ForeignRow> aggregates;
  for (const ForeignRow& row : rows) {
    if (row.check.outcome != Outcome::passed) {
      return {.check = {row.benchmark, row.check.outcome, row.check.message}};
    }
    if (!row.aggregate.empty()) {
      aggregates[row.aggregate] = row;
    } else if (is_usable_time(row.nanoseconds)) {
      measurement.samples.push_back(
          {.round = static_cast<int>(measurement.samples.size()), .nanoseconds = row.nanoseconds});
    }
  }
  const ForeignRow& centre = aggregates[aggregates.contains("mean") ? "mean" : "median"];
  if (measurement.samples.empty() && is_usable_time(centre.nanoseconds)) {
    measurement.samples = {{.nanoseconds = centre.nanoseconds}};
    if (aggregates.contains("stddev") && centre.repetitions > 1) {
      // The variance of the logarithm, for a log-normal distribution with this mean and deviation.
      const double variance = std::log1p(
          std::pow(std::clamp(aggregates["stddev"].nanoseconds / centre.nanoseconds, 0.0, 1e3), 2));
      measurement.aggregate = {centre.repetitions, std::log(centre.nanoseconds) - variance / 2,
                               variance * (centre.repetitions - 1)};
    }
  }
  if (measurement.samples.empty()) {
    measurement.check = {measurement.check.id, Outcome::skipped, "it has no time"};
  }
  return measurement;
}

}  // namespace

Json parse_benchmark_json(std::string_view bytes) {
  std::string text = decode_text(bytes);
  // Old releases write these in lower case, which RapidJSON does not accept.
  for (const auto& [old_spelling, spelling] : {std::pair{R"(": inf)", R"(": Inf)"},
                                               {R"(": -inf)", R"(": -Inf)"},
                                               {R"(": nan)", R"(": NaN)"},
                                               {R"(": -nan)", R"(": -NaN)"}}) {
    text = replace_all(std::move(text), old_spelling, spelling);
  }
  return parse_json(text, {.allow_non_finite = true});
}

Result foreign_result_from_json(const Json& document) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<ForeignRow>> benchmarks;
  Run run{.label = "Google Benchmark", .target = {"google-benchmark"}};
  std::size_t index = 0;
  for (const Json& json : require_list(document, "benchmarks")) {
    const std::string path = fmt::format("benchmarks[{}]", index++);
    const ForeignRow row = read_foreign_row(json, path);
    run.device_stack.stack.simulated |=
        field_or<std::string>(json, path, "label", "").starts_with("simulated");
    if (row.aggregate != "BigO" && row.aggregate != "RMS") {  // Complexity fits are not times.
      if (!benchmarks.contains(row.benchmark)) {
        order.push_back(row.benchmark);
      }
      benchmarks[row.benchmark].push_back(row);
    }
  }
  for (const std::string& name : order) {
    run.measurements.push_back(measurement_of(benchmarks[name]));
  }
  const Json context = document.value("context", Json::object());
  const auto text = [&](const char* name) {
    return field_or<std::string>(context, "context", name, "");
  };
  run.device_stack.device.name = text("gpuvet_device");
  run.device_stack.stack.libraries = {{.name = "Google Benchmark",
                                       .version = text("library_version"),
                                       .build = text("library_build_type")}};
  return {.context = {.date = text("date"),
                      .host_name = text("host_name"),
                      .num_cpus = field_or(context, "context", "num_cpus", 0),
                      .cpu_scaling_enabled =
                          field_or(context, "context", "cpu_scaling_enabled", false)},
          .simulated = run.device_stack.stack.simulated,
          .runs = {run},
          .is_foreign = true};
}

}  // namespace gpuvet
