#include "results/format/result_file.h"

#include <algorithm>
#include <set>

#include "model/result/json_fields.h"
#include "results/format/row_skimmer.h"
#include "results/format/time_unit.h"

namespace gpuvet {
namespace {

std::string row_name(const Run& run, const Measurement& measurement) {
  return fmt::format("{}/{}", run.label, measurement.check.id);
}

/// As text, a line each: a tree of all the rows would take several times the file's size.
void append_rows(std::string& rows, const Run& run, const Measurement& measurement, int family) {
  const std::string name = row_name(run, measurement);
  int repetition = 0;
  for (const Sample& sample : measurement.samples) {
    Json row = Json::object();
    FieldWriter write(row);
    write("name", name);
    write("family_index", family);
    write("per_family_instance_index", 0);
    write("run_name", name);
    write("run_type", std::string("iteration"));
    write("repetitions", measurement.samples.size());
    write("repetition_index", repetition++);
    write("threads", 1);
    fields(write, const_cast<Sample&>(sample));  // The writer changes nothing.
    write("time_unit", std::string("ns"));
    write("flops_per_second", std::round(measurement.flops / sample.nanoseconds * 1e9));
    if (measurement.bytes) {
      write("bytes_per_second",
            std::round(static_cast<double>(*measurement.bytes) / sample.nanoseconds * 1e9));
    }
    // A dashboard reads only the rows, and must not take these for a device's either.
    write.optional("label", std::string(run.device_stack.stack.simulated ? "simulated" : ""));
    rows.append(rows.empty() ? "\n    " : ",\n    ").append(to_line(row));
  }
}

SamplesByRow read_samples(const Json& document) {
  require_json(document.contains("benchmarks") && document["benchmarks"].is_array(), "benchmarks",
               "a list");
  SamplesByRow samples;
  std::size_t index = 0;
  for (const Json& row : document["benchmarks"]) {
    const std::string path = fmt::format("benchmarks[{}]", index++);
    FieldReader read(row, path);
    std::string type;
    read("run_type", type);
    if (type == "aggregate") {
      continue;
    }
    require_json(type == "iteration", path + ".run_type", "iteration or aggregate");
    std::string name;
    std::string unit;
    read("name", name);
    read("time_unit", unit);
    Sample sample;
    fields(read, sample);
    sample.nanoseconds *= nanoseconds_in(unit, path);
    sample.cpu_nanoseconds *= nanoseconds_in(unit, path);
    require_json(is_usable_time(sample.nanoseconds), path + ".real_time", "a positive time");
    samples[name].push_back(sample);
  }
  return samples;
}

void attach_samples(Result& result, SamplesByRow samples) {
  std::set<std::string> labels;
  for (Run& run : result.runs) {
    require_json(labels.insert(run.label).second, "the label " + run.label, "unique");
    require_json(std::ranges::all_of(run.control_nanoseconds, is_usable_time),
                 "control_nanoseconds of " + run.label, "positive times");
    require_json(std::ranges::all_of(run.handoff_nanoseconds_per_kib, is_usable_time),
                 "handoff_nanoseconds_per_kib of " + run.label, "positive times");
    for (Measurement& measurement : run.measurements) {
      if (measurement.check.outcome != Outcome::passed) {
        continue;
      }
      const std::string name = row_name(run, measurement);
      auto rows = samples.extract(name);
      if (rows.empty()) {
        throw UsageError(fmt::format("benchmarks has no row for {}", name));
      }
      require_json(measurement.flops >= 0 && measurement.flops <= 1e30, "the flops of " + name,
                   "a count");
      measurement.samples = std::move(rows.mapped());
    }
  }
  if (!samples.empty()) {
    throw UsageError(fmt::format("benchmarks has rows for {}, which is no passed measurement",
                                 samples.begin()->first));
  }
}

/// Without the samples.
Result read_description(const Json& document) {
  if (!document.contains("gpuvet")) {
    throw UsageError("it has no \"gpuvet\" object, so gpuvet did not write it");
  }
  int version = 0;
  FieldReader(document["gpuvet"], "gpuvet")("format_version", version);
  if (version > result_format_version) {
    throw UsageError(
        fmt::format("its format_version is {}, but this gpuvet reads up to {}: upgrade gpuvet",
                    version, result_format_version));
  }
  require_json(version >= 1, "gpuvet.format_version", "at least 1");

  Result result;
  FieldReader read(document, "");
  read("context", result.context);
  read("gpuvet", result);
  result.simulated |= std::ranges::any_of(
      result.runs, [](const Run& run) { return run.device_stack.stack.simulated; });
  return result;
}

std::optional<Result> skim(std::string_view text, SampleFields sample_fields) {
  std::optional<SkimmedRows> skimmed = skim_rows(text, sample_fields);
  if (!skimmed || skimmed->samples.empty()) {
    return std::nullopt;
  }
  Result result = read_description(parse_json(skimmed->rest));
  attach_samples(result, std::move(skimmed->samples));
  return result;
}

/// Slow, but it takes any spelling and names any mistake.
Result parse_as_tree(std::string_view text) {
  const Json document = parse_json(text);
  Result result = read_description(document);
  attach_samples(result, read_samples(document));
  return result;
}

}  // namespace

std::string serialise(const Result& result) {
  Json document = Json::object();
  document["context"] = to_json_value(result.context);
  document["context"]["caches"] = Json::array();
  document["benchmarks"] = Json::array();
  document["gpuvet"]["format_version"] = result_format_version;
  document["gpuvet"].update(to_json_value(result));

  std::string rows;
  int family = 0;
  for (const Run& run : result.runs) {
    for (const Measurement& measurement : run.measurements) {
      append_rows(rows, run, measurement, family++);
    }
  }
  constexpr std::string_view list_start = "\n  \"benchmarks\": [";
  std::string text = to_document(document);
  text.insert(text.find(list_start) + list_start.size(), rows.empty() ? rows : rows.append("\n  "));
  return text;
}

Result parse_result(std::string_view text) {
  std::optional<Result> result = parse_usual_result(text);
  return result ? std::move(*result) : parse_as_tree(text);
}

Result skim_result(std::string_view text) {
  std::optional<Result> result = skim(text, SampleFields::times);
  return result ? std::move(*result) : parse_as_tree(text);
}

std::optional<Result> parse_usual_result(std::string_view text) {
  return skim(text, SampleFields::all);
}

Result read_result(const fs::path& path, Result (*parse)(std::string_view)) {
  std::error_code ignored;
  const fs::path file = fs::is_directory(path, ignored) ? path / result_file_name : path;
  const std::string text = read_file(file, max_result_bytes);
  try {
    return parse(text);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{} is not a usable result: {}", file.string(), error.what()));
  }
}

void write_result(const fs::path& path, const Result& result) {
  write_file_atomically(path, serialise(result));
}

}  // namespace gpuvet
