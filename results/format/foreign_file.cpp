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

using ForeignRow = ForeignReader::Row;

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
  ForeignRow row;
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
    row.outcome = Outcome::failed;
    row.message = text("error_message");
  } else if (field_or(json, path, "skipped", false)) {
    row.outcome = Outcome::skipped;
    row.message = text("skip_message");
  }
  return row;
}

Measurement measurement_of(const std::vector<ForeignRow>& rows) {
  Measurement measurement{.check = {rows.front().benchmark, Outcome::passed}};
  std::map<std::string, ForeignRow> aggregates;
  for (const ForeignRow& row : rows) {
    if (row.outcome != Outcome::passed) {
      return {.check = {row.benchmark, row.outcome, row.message}};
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

std::string capitalise_non_finite(std::string text) {
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      in_string = !in_string;
    } else if (in_string) {
      i += text[i] == '\\' ? 1 : 0;
    } else if (text[i] == 'i' && text.compare(i, 3, "inf") == 0) {
      text[i] = 'I';
    } else if (text[i] == 'n' && text.compare(i, 3, "nan") == 0) {
      text.replace(i, 3, "NaN");
    }
  }
  return text;
}

void ForeignReader::add(const Json& row) try {
  const std::string path = fmt::format("benchmarks[{}]", index_++);
  ForeignRow read = read_foreign_row(row, path);
  simulated_ |= field_or<std::string>(row, path, "label", "").starts_with("simulated");
  if (read.aggregate != "BigO" && read.aggregate != "RMS") {  // Complexity fits are not times.
    std::vector<Row>& rows = benchmarks_[read.benchmark];
    if (rows.empty()) {
      order_.push_back(read.benchmark);
    }
    rows.push_back(std::move(read));
  }
} catch (const UsageError& error) {
  error_ = error_.empty() ? error.what() : error_;
}

Result ForeignReader::take_result(const Json& document) {
  require_list(document, "benchmarks");
  if (!error_.empty()) {
    throw UsageError(error_);
  }
  Run run{.label = "Google Benchmark", .target = {"google-benchmark"}};
  run.device_stack.stack.simulated = simulated_;
  for (const std::string& name : order_) {
    run.measurements.push_back(measurement_of(benchmarks_[name]));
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
