#pragma once

// The figures that are reported for a measurement. Each is a row of the table in metrics.cpp, and
// the printers, the JSON mapping and the runner iterate over that table. To add a metric, add a
// row. If it is a new reading, also set Sample::telemetry[reading] where the sample is taken.

#include "model/result/result.h"

namespace gpuvet {

/// The places where a metric can appear. Combine them with |.
namespace metric_output {
inline constexpr unsigned gemm_table = 1;   // The table of GEMM timings, in the terminal and HTML.
inline constexpr unsigned probe_table = 2;  // The table of driver, occupancy and roof timings.
inline constexpr unsigned csv = 4;
inline constexpr unsigned ranking = 8;      // HTML and Markdown: the geometric mean over shapes.
inline constexpr unsigned conditions = 16;  // The "while timed" line: a reading's range in a run.
/// The median of a reading is stored in the measurement, under the reading's name. A reading needs
/// this for every output except `conditions`.
inline constexpr unsigned stored = 32;
inline constexpr unsigned prometheus = 64;  // Needs Metric::gauge.
}  // namespace metric_output

/// Three significant digits, or all the digits before the decimal point.
std::string format_rate(double rate);

/// Such as "802898 GFLOP/s".
std::string format_gflops(double flops_per_second);

/// Such as "2710 GB/s".
std::string format_bandwidth(double bytes_per_second);

/// A fraction as a percentage, rounded down so that only 1 reads as "100".
std::string format_share(double share);

struct MetricSource {
  const Measurement& measurement;
  const Run& run;
  const std::vector<Run>& runs;  // All the runs of the result, in which roofs are looked up.
};

/// A metric as Prometheus has it, which is in base units.
struct MetricGauge {
  const char* name = nullptr;  // Follows "gpuvet_benchmark_". Users' alerts match it.
  const char* help = nullptr;
  double unit = 1;  // The size of the metric's own unit, such as 1e-6 for microseconds.
};

/// A metric is either derived from a measurement (set `derive`) or read during each sample (set
/// `reading` and `convert`).
struct Metric {
  const char* key;    // The CSV column. Users' scripts match it: never rename one.
  const char* label;  // The column heading, which is normally the unit.
  unsigned outputs;
  std::string (*format)(double value) = format_rate;
  /// Called only for a measurement that has samples.
  std::optional<double> (*derive)(const MetricSource& source) = nullptr;
  const char* reading = nullptr;  // The key in Sample::telemetry and Measurement::readings.
  /// Converts a reading to the unit in `label`.
  double (*convert)(double raw, const Measurement&) = [](double raw, const Measurement&) {
    return raw;
  };
  MetricGauge gauge = {};

  /// Returns nullopt if the metric is unknown or does not apply to this measurement.
  std::optional<double> value(const MetricSource& source) const;
};

/// The metrics that appear in `output`, in the order of the table.
std::vector<Metric> metrics_for(unsigned output);

/// The raw values of a reading, from each sample that has it.
std::vector<double> sample_readings(const Measurement& measurement, const char* reading);

/// Recomputes Measurement::readings from the samples. Call it whenever the samples change.
void update_readings(Measurement& measurement);

}  // namespace gpuvet
