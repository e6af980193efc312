#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/result/result.h"

namespace gpuvet {

/// In GFLOP/s: the median round, and two rounds between which the true median lies with a chance of
/// at least 90%, whatever the noise is like. Under five rounds they are the slowest and the
/// fastest.
struct Throughput {
  double median = 0;
  double low = 0;
  double high = 0;
  bool is_confident = true;  // Whether there were five.
};

/// Precondition: it has samples.
Throughput throughput_of(const Measurement& measurement);

/// One data type's measurements, by shape and run.
struct ThroughputTable {
  struct Cell {
    std::optional<Throughput> throughput;
    std::string absence = "-";  // Shown where there is no throughput.

    std::string text() const;
  };
  struct Row {
    std::string shape;
    std::vector<Cell> cells;  // One for each run.
  };

  std::string dtype;
  std::vector<Row> rows;
};

std::vector<ThroughputTable> tabulate_throughput(const std::vector<Run>& runs);

/// Such as "64x64x64", "64x1x64 TN" or "8x8x8 row NT batch4".
std::string shape_label(const Measurement& gemm);

/// Three significant digits, or all those before the point.
std::string format_rate(double rate);

}  // namespace gpuvet
