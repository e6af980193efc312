#include "results/terminal/throughput.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/compare/rounds.h"

namespace gpuvet {
namespace {

ThroughputTable::Cell cell_of(const Measurement& measurement) {
  if (measurement.samples.empty()) {
    return {std::nullopt, std::string(name_of(measurement.check.outcome))};
  }
  return {throughput_of(measurement)};
}

/// How many of the lowest of `count` values, and as many of the highest, can be dropped before the
/// chance that the true median lies below the rest passes 5%.
std::size_t spare_values(std::size_t count) {
  const auto n = static_cast<double>(count);
  double tail = 0;
  for (std::size_t below = 0;; ++below) {
    const auto i = static_cast<double>(below);
    tail += std::exp(std::lgamma(n + 1) - std::lgamma(i + 1) - std::lgamma(n - i + 1) -
                     n * std::log(2.0));
    if (tail > 0.05) {
      return below > 0 ? below - 1 : 0;
    }
  }
}

template <class Item>
Item& find_or_add(std::vector<Item>& items, std::string Item::* key, const std::string& value) {
  const auto found = std::ranges::find(items, value, key);
  if (found != items.end()) {
    return *found;
  }
  items.emplace_back().*key = value;
  return items.back();
}

}  // namespace

Throughput throughput_of(const Measurement& measurement) {
  std::vector<double> times = round_times(measurement);
  std::ranges::sort(times);
  const std::size_t spare = spare_values(times.size());
  return {measurement.flops / median(times), measurement.flops / times[times.size() - 1 - spare],
          measurement.flops / times[spare], times.size() >= 5};
}

std::string shape_label(const Measurement& gemm) {
  std::string label = gemm.shape;
  const std::vector<std::string> words = split(gemm.check.id, '_');
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    if (*word != "col" && *word != "NN" && *word != gemm.shape) {
      label += ' ' + *word;
    }
  }
  return label;
}

std::string ThroughputTable::Cell::text() const {
  return throughput ? format_rate(throughput->median) : absence;
}

std::vector<ThroughputTable> tabulate_throughput(const std::vector<Run>& runs) {
  std::vector<ThroughputTable> tables;
  for (std::size_t column = 0; column < runs.size(); ++column) {
    for (const Measurement& measurement : runs[column].measurements) {
      if (measurement.flops > 0 && measurement.is_plain_gemm() &&
          measurement.check.is_applicable()) {
        auto& table = find_or_add(tables, &ThroughputTable::dtype, measurement.dtype);
        auto& row = find_or_add(table.rows, &ThroughputTable::Row::shape, shape_label(measurement));
        row.cells.resize(runs.size());
        row.cells[column] = cell_of(measurement);
      }
    }
  }
  return tables;
}

std::string format_rate(double rate) {
  return rate >= 99.95 ? fmt::format("{:.0f}", rate) : fmt::format("{:#.3g}", rate);
}

}  // namespace gpuvet
