#include <algorithm>
#include <set>

#include "model/result/json_fields.h"
#include "results/format/benchmark_row.h"
#include "results/format/foreign_file.h"
#include "results/format/result_file.h"

namespace gpuvet {
namespace {

using SamplesByRow = std::map<std::string, std::vector<Sample>>;

/// Converts the rows of "benchmarks" to samples, one row at a time.
class SampleReader {
 public:
  explicit SampleReader(ResultDetail detail) : detail_(detail) {}

  /// A bad row is not reported until take_samples(). The rows precede the "gpuvet" object, which
  /// may show the real cause: a newer format, or another program's file.
  void add(const Json& row) {
    if (!error_.empty()) {
      return;
    }
    try {
      read_row(row);
      ++index_;
    } catch (const UsageError& error) {
      // The row's path is added only here, because formatting it for every row is slow.
      error_ = row.is_object() ? fmt::format("benchmarks[{}].{}", index_, error.what())
                               : fmt::format("benchmarks[{}] must be an object", index_);
    }
  }

  SamplesByRow take_samples() {
    if (!error_.empty()) {
      throw UsageError(error_);
    }
    return std::move(samples_);
  }

 private:
  void read_row(const Json& row) {
    FieldReader read(row, "");
    std::string type;
    read("run_type", type);
    if (type == "aggregate") {
      return;
    }
    require_json(type == "iteration", "run_type", "iteration or aggregate");
    std::string name;
    std::string unit;
    read("name", name);
    read("time_unit", unit);
    Sample sample;
    fields(read, sample);
    const double scale = nanoseconds_in(unit, "time_unit");
    sample.nanoseconds *= scale;
    sample.cpu_nanoseconds *= scale;
    require_json(is_usable_time(sample.nanoseconds), "real_time", "a positive time");
    if (detail_ == ResultDetail::times) {
      sample = {.round = sample.round, .nanoseconds = sample.nanoseconds, .flags = sample.flags};
    }
    samples_[name].push_back(std::move(sample));
  }

  ResultDetail detail_;
  std::size_t index_ = 0;
  SamplesByRow samples_;
  std::string error_;
};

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
    throw UsageError(fmt::format("benchmarks has rows for {}, which is not a passed measurement",
                                 samples.begin()->first));
  }
}

/// `rows` holds the rows of "benchmarks", which were streamed and are not in `document`.
Result result_from_json(const Json& document, SampleReader& rows) {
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
  require_list(document, "benchmarks");
  attach_samples(result, rows.take_samples());
  return result;
}

Result read_result_file(const fs::path& path, auto parse) {
  std::error_code ignored;
  const fs::path file = fs::is_directory(path, ignored) ? path / result_file_name : path;
  return parse_file(file, max_result_bytes, parse, " is not a usable result");
}

}  // namespace

Result parse_result(std::string_view bytes, ResultDetail detail) {
  SampleReader rows(detail);
  JsonOptions options{.streamed_list = "benchmarks",
                      .on_item = [&](const Json& row) { rows.add(row); },
                      .unused_item_fields = {"family_index", "per_family_instance_index",
                                             "run_name", "repetitions", "repetition_index",
                                             "threads", "flops_per_second", "bytes_per_second"}};
  if (detail == ResultDetail::outline) {
    options.skipped_lists = {"benchmarks", "measurements", "conformance"};
  }
  return result_from_json(parse_json(bytes, options), rows);
}

Result parse_any_result(std::string_view bytes) {
  // The "gpuvet" object follows the rows, so each row is read in both ways.
  SampleReader rows(ResultDetail::full);
  ForeignReader foreign;
  const auto add = [&](const Json& row) {
    rows.add(row);
    foreign.add(row);
  };
  const Json document =
      parse_json(capitalise_non_finite(decode_text(bytes)),
                 {.allow_non_finite = true, .streamed_list = "benchmarks", .on_item = add});
  return document.contains("gpuvet") ? result_from_json(document, rows)
                                     : foreign.take_result(document);
}

Result read_result(const fs::path& path, ResultDetail detail) {
  return read_result_file(path,
                          [=](std::string_view bytes) { return parse_result(bytes, detail); });
}

Result read_any_result(const fs::path& path) {
  return read_result_file(path, parse_any_result);
}

}  // namespace gpuvet
