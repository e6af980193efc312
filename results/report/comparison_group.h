#pragma once

// The timings that may be set against each other, and what they amount to. docs/vendors.md states
// the rules.

#include "model/result/metrics.h"
#include "model/result/timing.h"
#include "results/report/entries.h"

namespace gpuvet {

/// One speed over another. The interval holds every ratio that their two intervals allow.
struct Speedup {
  double ratio = 1;
  double low = 1;
  double high = 1;
  bool is_confident = true;

  static Speedup of(const Throughput& own, const Throughput& other);
  /// Whether the interval leaves out 1.
  bool is_significant() const { return is_confident && (low > 1 || high < 1); }
};

/// All the GEMMs of one type that were timed under like conditions.
struct ComparisonGroup {
  struct Work {
    std::string dtype;
    std::string math_mode;
    std::string cache_mode;
    bool simulated = false;
    std::string method;

    bool operator==(const Work&) const = default;
  };

  struct Timing {
    const Measurement* measurement;
    Throughput rate;
  };

  struct Row {
    std::string shape;
    double flops = 0;
    std::vector<std::optional<Timing>> timings;  // One for each entrant.

    bool is_common() const;
  };

  struct Column {
    std::size_t entry = 0;
    std::optional<Throughput> mean;  // The geometric one, over the common rows.
  };

  /// A metric of the ranking that is known for at least one column.
  struct MetricMeans {
    Metric metric;
    std::vector<std::optional<double>> means;  // For each column, over the common rows.
  };

  Work work;
  std::vector<Column> columns;            // Each has a timing, and none is disqualified.
  std::vector<std::size_t> disqualified;  // Contenders, which tried this work.
  std::vector<Row> rows;
  std::vector<MetricMeans> metrics;
  std::size_t common_rows = 0;
  std::size_t reference = 0;  // An entrant, if there is any.

  /// Such as "bf16, cold caches".
  std::string title() const;
  /// Entrants, the fastest first.
  std::vector<std::size_t> ranking() const;
  /// TFLOP/s where the figures are large, with the number of GFLOP/s in it.
  std::pair<std::string, double> unit() const;
};

/// `against` is the contender that the others are measured by, wherever it is an entrant. The
/// contenders must outlive the contests.
std::vector<ComparisonGroup> group_timings(const std::vector<ReportEntry>& entries,
                                           std::size_t against);

}  // namespace gpuvet
