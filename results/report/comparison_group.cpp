#include "results/report/comparison_group.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include <fmt/format.h>

#include "core/lists.h"
#include "model/result/id_parsing.h"
#include "model/result/metrics.h"
#include "model/result/timing.h"
#include "results/compare/rounds.h"
#include "results/report/fp8_names.h"
#include "results/report/prices.h"
#include "results/sequences.h"
#include "results/terminal/tables.h"

namespace gpuvet {
namespace {

bool was_tried(const Measurement& gemm) {
  return gemm.is_plain_gemm() && gemm.flops >= 1 && gemm.check.outcome != Outcome::skipped;
}

/// Maps each data type that was tried to that of its group. An entry has one column in a group, so
/// the two formats of an FP8 type stay apart if any entry tried both.
std::map<std::string, std::string> group_types(const std::vector<ReportEntry>& entries) {
  std::map<std::string, std::string> types;
  std::set<std::string> kept_apart;
  for (const ReportEntry& entry : entries) {
    std::set<std::string> own;
    for (const Measurement& gemm : entry.run.measurements) {
      if (was_tried(gemm)) {
        own.insert(gemm.dtype);
      }
    }
    for (const std::string& dtype : own) {
      types[dtype] = ocp_name(dtype);
      if (own.contains(types[dtype])) {
        kept_apart.insert(dtype);
      }
    }
  }
  for (const std::string& dtype : kept_apart) {
    types[dtype] = dtype;
  }
  return types;
}

ComparisonGroup::Work work_of(const Measurement& gemm, const ReportEntry& entry,
                              const std::map<std::string, std::string>& types) {
  // One vendor accumulates in f32 by default and the other on request. It is the same work.
  const bool is_usual =
      gemm.math_mode == "f32-sums" || gemm.math_mode == "default" || gemm.math_mode == gemm.dtype;
  return {types.at(gemm.dtype), is_usual ? "" : gemm.math_mode,
          gemm.cache_mode,      entry.is_simulated(),
          gemm.method,          is_layer(gemm)};
}

/// The geometric mean of `value(timing)` over a column's common rows, if all the values are
/// positive.
std::optional<double> geometric_mean(const ComparisonGroup& group, std::size_t column,
                                     const auto& value) {
  double sum = 0;
  for (const ComparisonGroup::Row& row : group.rows) {
    if (row.is_common()) {
      const double term = std::optional<double>(value(*row.timings[column])).value_or(0);
      if (term <= 0) {
        return std::nullopt;
      }
      sum += std::log(term);
    }
  }
  return std::exp(sum / static_cast<double>(group.common_rows));
}

/// The shapes share their rounds, so their noise is not independent. The mean's interval therefore
/// runs from the mean of the low ends to the mean of the high ends.
Throughput mean_throughput(const ComparisonGroup& group, std::size_t column) {
  const auto mean = [&](double Throughput::* part) {
    return geometric_mean(group, column, [&](auto& timing) { return timing.rate.*part; })
        .value_or(0);
  };
  return {mean(&Throughput::median), mean(&Throughput::low), mean(&Throughput::high),
          std::ranges::all_of(group.rows, [&](const ComparisonGroup::Row& row) {
            return !row.is_common() || row.timings[column]->rate.is_confident;
          })};
}

void compute_means(ComparisonGroup& group, const std::vector<ReportEntry>& entries) {
  for (std::size_t i = 0; i < group.columns.size(); ++i) {
    group.columns[i].mean = mean_throughput(group, i);
  }
  const auto add = [&](const char* label, const char* meaning, auto format, const auto& value) {
    std::vector<std::optional<double>> means(group.columns.size());
    for (std::size_t i = 0; i < means.size(); ++i) {
      means[i] = geometric_mean(group, i, [&](const ComparisonGroup::Timing& timing) {
        return value(entries[group.columns[i].entry], timing);
      });
    }
    if (std::ranges::any_of(means, [](const auto& mean) { return mean.has_value(); })) {
      group.metrics.push_back({label, meaning, format, means});
    }
  };
  for (const Metric& metric : metrics_for(metric_output::ranking)) {
    add(metric.label, metric.gauge.help, metric.format,
        [&](const ReportEntry& entry, const auto& timing) {
          return entry.value_of(metric, *timing.measurement);
        });
  }
  add("PFLOP per unit of cost", nullptr, format_rate,
      [](const ReportEntry& entry, const auto& timing) {
        return petaflop_per_cost(entry, timing.rate.median);
      });
}

ComparisonGroup make_group(const ComparisonGroup::Work& work,
                           const std::vector<ReportEntry>& entries,
                           const std::map<std::string, std::string>& types) {
  ComparisonGroup group{work};
  std::unordered_map<std::string, std::size_t> row_of_id;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    for (const Measurement& gemm : entries[index].run.measurements) {
      if (!was_tried(gemm) || work_of(gemm, entries[index], types) != work) {
        continue;
      }
      if (entries[index].disqualifying_finding(gemm.dtype) != nullptr) {
        append_new(group.disqualified, index);
        group.dtype_of_entry[index] = gemm.dtype;
      } else if (is_usable(gemm)) {
        group.dtype_of_entry[index] = gemm.dtype;
        find_or_add(group.columns, [&](auto& one) { return one.entry == index; }).entry = index;
        const auto [place, is_new] =
            row_of_id.try_emplace(ocp_name(gemm.check.id), group.rows.size());
        if (is_new) {
          group.rows.push_back({shape_label(gemm), gemm.flops});
        }
        auto& timings = group.rows[place->second].timings;
        timings.resize(group.columns.size());
        timings.back() = {&gemm, throughput_of(gemm)};
      }
    }
  }
  for (ComparisonGroup::Row& row : group.rows) {
    row.timings.resize(group.columns.size());
  }
  group.common_rows = std::ranges::count_if(group.rows, &ComparisonGroup::Row::is_common);
  return group;
}

}  // namespace

Speedup Speedup::of(const Throughput& own, const Throughput& other) {
  return {own.median / other.median, own.low / other.high, own.high / other.low,
          own.is_confident && other.is_confident};
}

bool ComparisonGroup::Row::is_common() const {
  return std::ranges::all_of(timings, [](const auto& timing) { return timing.has_value(); });
}

std::vector<std::string> ComparisonGroup::dtypes() const {
  std::set<std::string> distinct;
  for (const auto& [entry, dtype] : dtype_of_entry) {
    distinct.insert(dtype);
  }
  return {distinct.begin(), distinct.end()};
}

std::string ComparisonGroup::type_name() const {
  const std::vector<std::string> types = dtypes();
  return types.size() > 1 ? fmt::format("FP8 ({})", join(types, " and ")) : join(types, "");
}

std::string ComparisonGroup::title() const {
  const auto part = [](const std::string& value, const char* noun) {
    return value.empty() ? "" : fmt::format(", {} {}", value, noun);
  };
  return type_name() + part(work.math_mode, "math") + part(work.cache_mode, "caches") +
         part(work.method, "timing") + (work.simulated ? ", SIMULATED" : "");
}

std::vector<std::size_t> ComparisonGroup::ranking() const {
  std::vector<std::size_t> order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t column) {
    return columns[column].mean.value_or(Throughput{}).median;
  });
  return order;
}

std::pair<std::string, double> ComparisonGroup::unit() const {
  const bool is_large = std::ranges::any_of(rows, [](const Row& row) {
    return std::ranges::any_of(
        row.timings, [](const auto& timing) { return timing && timing->rate.median >= 10'000; });
  });
  return {is_large ? "TFLOP/s" : "GFLOP/s", is_large ? 1000 : 1};
}

std::vector<ComparisonGroup> group_timings(const std::vector<ReportEntry>& entries,
                                           std::size_t against) {
  const std::map<std::string, std::string> types = group_types(entries);
  std::vector<ComparisonGroup::Work> kinds_of_work;
  for (const ReportEntry& entry : entries) {
    for (const Measurement& gemm : entry.run.measurements) {
      if (was_tried(gemm)) {
        append_new(kinds_of_work, work_of(gemm, entry, types));
      }
    }
  }
  auto groups =
      transformed(kinds_of_work, [&](auto& work) { return make_group(work, entries, types); });
  std::erase_if(groups, [](const ComparisonGroup& group) { return group.dtype_of_entry.empty(); });
  std::ranges::stable_partition(groups, &ComparisonGroup::has_rivals);
  for (ComparisonGroup& group : groups) {
    const auto found = std::ranges::find(group.columns, against, &ComparisonGroup::Column::entry);
    group.reference = found != group.columns.end() ? found - group.columns.begin() : 0;
    if (group.common_rows > 0) {
      compute_means(group, entries);
    }
  }
  return groups;
}

}  // namespace gpuvet
