#include "results/format/foreign_file.h"

#include <algorithm>

#include "core/json/json_mapping.h"
#include "results/format/result_file.h"
#include "results/format/time_unit.h"

namespace gpuvet {
namespace {

/// Google Benchmark writes these bare, though JSON has no such words.
std::string with_null_for_non_numbers(std::string_view text) {
  constexpr std::array<std::string_view, 8> words{"-Infinity", "Infinity", "-NaN", "NaN",
                                                  "-inf",      "inf",      "-nan", "nan"};
  std::string mended;
  bool in_string = false;
  while (!text.empty()) {
    const auto* const word =
        in_string ? words.end()
                  : std::ranges::find_if(words, [&](auto one) { return text.starts_with(one); });
    const std::size_t length = word != words.end()            ? word->size()
                               : in_string && text[0] == '\\' ? 2
                                                              : 1;
    in_string = in_string != (text[0] == '"');
    mended += word != words.end() ? "null" : text.substr(0, length);
    text.remove_prefix(std::min(length, text.size()));
  }
  return mended;
}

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

/// Before release 1.5, only the end of its name tells an aggregate.
void split_old_name(ForeignRow& row) {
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
    split_old_name(row);
  }
  if (text("run_type") == "aggregate") {
    row.benchmark = text("run_name", row.benchmark);
    row.aggregate = text("aggregate_name", row.aggregate.empty() ? "other" : row.aggregate);
  }
  row.repetitions = field_or(json, path, "repetitions", 0);
  row.nanoseconds =
      field_or(json, path, "real_time", 0.0) * nanoseconds_in(text("time_unit", "ns"), path);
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
      // That of a log-normal distribution with this mean and deviation.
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

Result foreign_result_of(const Json& document) {
  require_json(document.contains("benchmarks") && document["benchmarks"].is_array(), "benchmarks",
               "a list");
  std::vector<std::string> order;
  std::map<std::string, std::vector<ForeignRow>> benchmarks;
  Run run{.label = "Google Benchmark", .target = {"google-benchmark"}};
  std::size_t index = 0;
  for (const Json& json : document["benchmarks"]) {
    const std::string path = fmt::format("benchmarks[{}]", index++);
    const ForeignRow row = read_foreign_row(json, path);
    run.device_stack.stack.simulated |=
        field_or<std::string>(json, path, "label", "").starts_with("simulated");
    if (row.aggregate != "BigO" && row.aggregate != "RMS") {  // A fit over a family is no time.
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

}  // namespace

Result read_any_result(const fs::path& path) {
  return read_result(path, [](std::string_view text) {
    if (std::optional<Result> result = parse_usual_result(text)) {
      return std::move(*result);
    }
    const Json document = parse_json(with_null_for_non_numbers(decode_text(text)));
    return document.contains("gpuvet") ? parse_result(text) : foreign_result_of(document);
  });
}

}  // namespace gpuvet
