#pragma once

// Groups the timings that can fairly be compared. docs/reference/reports.md states the rules.

#include "model/result/metrics.h"
#include "model/result/timing.h"
#include "results/report/entries.h"

namespace gpuvet {

/// The ratio of two speeds. Its interval covers every ratio that their two intervals allow.
struct Speedup {
  double ratio = 1;
  double low = 1;
  double high = 1;
  bool is_confident = true;

  static Speedup of(const Throughput& own, const Throughput& other);
  /// True if the interval excludes 1.
  bool is_significant() const { return is_confident && (low > 1 || high < 1); }
};

/// The GEMMs of one data type that were timed under the same conditions, as a table with a row for
/// each shape and a column for each report entry.
struct ComparisonGroup {
  struct Work {
    std::string dtype;  // Both formats of an FP8 type go by its ocp_name().
    std::string math_mode;
    std::string cache_mode;
    bool simulated = false;
    std::string method;
    bool is_layer = false;

    bool operator==(const Work&) const = default;
  };

  struct Timing {
    const Measurement* measurement;
    Throughput rate;
  };

  struct Row {
    std::string shape;
    double flops = 0;
    std::vector<std::optional<Timing>> timings;  // One for each column.

    /// True if every column has a timing.
    bool is_common() const;
  };

  struct Column {
    std::size_t entry = 0;           // An index into Report::entries.
    std::optional<Throughput> mean;  // The geometric mean over the common rows.
  };

  /// A figure of the ranking that is known for at least one column.
  struct MetricMeans {
    const char* label;
    const char* meaning;  // A sentence, or null.
    std::string (*format)(double value);
    std::vector<std::optional<double>> means;  // For each column, over the common rows.
  };

  Work work;
  std::vector<Column> columns;  // The entries that have a timing and are not disqualified.
  std::vector<std::size_t> disqualified;  // The entries that tried this work but are disqualified.
  std::map<std::size_t, std::string> dtype_of_entry;  // For both of the above.
  std::vector<Row> rows;
  std::vector<MetricMeans> metrics;
  std::size_t common_rows = 0;
  std::size_t reference = 0;  // The column that speed-ups are relative to.

  /// True if more than one entry tried this work.
  bool has_rivals() const { return dtype_of_entry.size() > 1; }
  /// The data types that the entries ran: one, or the two formats of an FP8 type.
  std::vector<std::string> dtypes() const;
  /// Such as "bf16" or "FP8 (e4m3 and e4m3fnuz)".
  std::string type_name() const;
  /// Such as "bf16, cold caches".
  std::string title() const;
  /// The columns' indices, the fastest first.
  std::vector<std::size_t> ranking() const;
  /// The unit for display, GFLOP/s or TFLOP/s, and its size in GFLOP/s.
  std::pair<std::string, double> unit() const;
};

/// Entry `against` is the reference in every group that has it. The groups that have rivals come
/// first. They point into `entries`.
std::vector<ComparisonGroup> group_timings(const std::vector<ReportEntry>& entries,
                                           std::size_t against);

}  // namespace gpuvet
