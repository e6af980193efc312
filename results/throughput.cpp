#include "results/throughput.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "results/rounds.h"

namespace gpuvet {
namespace {

ThroughputTable::Cell cell_of(const Measurement& measurement) {
  if (measurement.samples.empty()) {
    return {std::nullopt, std::string(name_of(measurement.check.outcome))};
  }
  const std::vector<double> times = round_times(measurement);
  const auto [fastest, slowest] = std::ranges::minmax(times);
  return {Throughput{measurement.flops / median(times), measurement.flops / slowest,
                     measurement.flops / fastest}};
}

/// Such as "64x64x64", "64x1x64 TN" or "8x8x8 row NT batch4".
std::string row_label(const Measurement& measurement) {
  std::string label = measurement.shape;
  const std::vector<std::string> words = split(measurement.check.id, '_');
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    if (*word != "col" && *word != "NN" && *word != measurement.shape) {
      label += ' ' + *word;
    }
  }
  return label;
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

std::string ThroughputTable::Cell::text() const {
  return throughput ? format_rate(throughput->median) : absence;
}

std::vector<ThroughputTable> tabulate_throughput(const std::vector<Run>& runs) {
  std::vector<ThroughputTable> tables;
  for (std::size_t column = 0; column < runs.size(); ++column) {
    for (const Measurement& measurement : runs[column].measurements) {
      if (measurement.flops > 0 && measurement.is_plain_gemm()) {
        auto& table = find_or_add(tables, &ThroughputTable::dtype, measurement.dtype);
        auto& row = find_or_add(table.rows, &ThroughputTable::Row::shape, row_label(measurement));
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
