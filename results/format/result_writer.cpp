#include <cmath>

#include "model/result/json_fields.h"
#include "results/format/benchmark_row.h"
#include "results/format/result_file.h"

namespace gpuvet {
namespace {

/// Appends one line per sample. As Json values, the rows would take several times the file's size.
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
    fields(write, const_cast<Sample&>(sample));  // FieldWriter does not modify the sample.
    write("time_unit", std::string("ns"));
    write("flops_per_second", std::round(measurement.flops / sample.nanoseconds * 1e9));
    if (measurement.bytes) {
      write("bytes_per_second",
            std::round(static_cast<double>(*measurement.bytes) / sample.nanoseconds * 1e9));
    }
    // Dashboards read only the rows, so each simulated row is labelled too.
    write.optional("label", std::string(run.device_stack.stack.simulated ? "simulated" : ""));
    rows.append(rows.empty() ? "\n    " : ",\n    ").append(to_line(row));
  }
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

void write_result(const fs::path& path, const Result& result) {
  write_file_atomically(path, serialise(result));
}

}  // namespace gpuvet
