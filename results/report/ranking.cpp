#include "results/report/ranking.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/metrics.h"
#include "results/sequences.h"

namespace gpuvet {
namespace {

std::string format_factor(double ratio) {
  return ratio >= 9.995 ? fmt::format("{:.0f}", ratio)
         : ratio >= 0.1 ? fmt::format("{:.2f}", ratio)
                        : fmt::format("{:.2g}", ratio);
}

std::string format_interval(const Speedup& speedup) {
  return speedup.is_confident
             ? fmt::format("{} to {}", format_factor(speedup.low), format_factor(speedup.high))
             : "fewer than five rounds";
}

RankingRow blank_ranking_row(const Report& report, const ComparisonGroup& group,
                             std::size_t index) {
  const ReportEntry& entry = report.entries[index];
  const DeviceInfo& device = entry.run.device();
  const bool has_one_host = std::ranges::all_of(report.entries, [&](const ReportEntry& other) {
    return other.result().context.host_name == entry.result().context.host_name;
  });
  return {index,
          device.kind == DeviceKind::cpu
              ? describe_kind(entry.run.device_stack) + (has_one_host ? "" : ": " + device.name)
          : entry.name().find(device.name) == std::string::npos ? device.name
                                                                : "",
          group.dtypes().size() > 1 ? group.dtype_of_entry.at(index) : ""};
}

/// The highest mean rate in any ranking. Simulated rates have their own, as they mean nothing
/// beside real ones.
double full_bar_rate(const Report& report, bool simulated) {
  double highest = 0;
  for (const ComparisonGroup& group : report.groups) {
    for (const ComparisonGroup::Column& column : group.columns) {
      if (column.mean && group.work.simulated == simulated) {
        highest = std::max(highest, column.mean->median);
      }
    }
  }
  return highest;
}

/// The entry's name, with its GPU added if the group's entries ran on different devices.
std::string full_name(const Report& report, const ComparisonGroup& group, std::size_t column) {
  const ReportEntry& own = report.entry_of(group, column);
  const DeviceInfo& device = own.run.device();
  const bool devices_differ = std::ranges::any_of(group.columns, [&](const auto& other) {
    return report.entries[other.entry].run.device().name != device.name;
  });
  return devices_differ && device.kind != DeviceKind::cpu &&
                 own.name().find(device.name) == std::string::npos
             ? fmt::format("{} on {}", own.name(), device.name)
             : own.name();
}

}  // namespace

std::string display_name(const ReportEntry& entry) {
  constexpr std::string_view mark = " (simulated)";
  const bool needs_mark = entry.is_simulated() && entry.name().find(mark) == std::string::npos;
  return entry.name() + std::string(needs_mark ? mark : "");
}

std::string abbreviated_list(std::vector<std::string> names) {
  const std::size_t hidden = keep_first(names, 4);
  return join(names, ", ") + (hidden > 0 ? fmt::format(" and {} more", hidden) : "");
}

std::string format_speedup(double ratio) {
  return format_factor(ratio) + "×";
}

std::string ranking_headline(const Report& report, const ComparisonGroup& group) {
  if (group.columns.empty()) {
    return "Every target that tried this is disqualified.";
  }
  if (group.common_rows == 0) {
    return "There is no ranking, since no shape was timed by every target.";
  }
  const std::vector<std::size_t> order = group.ranking();
  const auto mean = [&](std::size_t place) { return group.columns[order[place]].mean.value(); };
  const auto name = [&](std::size_t place) { return full_name(report, group, order[place]); };
  if (order.size() == 1) {
    const auto [unit, scale] = group.unit();
    return fmt::format("{} reaches {} {}.", name(0), format_rate(mean(0).median / scale), unit);
  }
  if (std::ranges::any_of(group.columns,
                          [](const auto& one) { return !one.mean.value().is_confident; })) {
    return "There are too few rounds to tell a lead from noise.";
  }
  std::size_t tied = order.size();  // The number of leaders that cannot be told apart.
  while (tied > 1 && Speedup::of(mean(0), mean(tied - 1)).is_significant()) {
    --tied;
  }
  if (tied == 1) {
    const Speedup lead = Speedup::of(mean(0), mean(1));
    return fmt::format("{} is the fastest, at {} the speed of {} ({}).", name(0),
                       format_speedup(lead.ratio), name(1), format_interval(lead));
  }
  if (constexpr std::size_t max_named = 3; tied > max_named) {
    return fmt::format("The first {} are too close to rank.", tied);
  }
  return fmt::format("{}{} and {} {}too close to rank.", name(0), tied > 2 ? ", " + name(1) : "",
                     name(tied - 1), tied < order.size() ? "lead, and are " : "are ");
}

std::string ranking_basis(const ComparisonGroup& group) {
  if (group.common_rows == 0) {
    return "";
  }
  return fmt::format("{} {}{}.", group.common_rows > 1 ? "Geometric means of the" : "From the",
                     count_of(group.common_rows, "shape"),
                     group.columns.size() > 1 ? " that every target timed" : " timed");
}

TextTable tabulate_shapes(const Report& report, const ComparisonGroup& group) {
  const auto [unit, scale] = group.unit();
  TextTable table{{group.work.is_layer ? unit + " (GB/s)" : unit}};
  for (std::size_t i = 0; i < group.columns.size(); ++i) {
    table[0].push_back(report.entry_of(group, i).name());
  }
  for (const ComparisonGroup::Row& row : group.rows) {
    table.push_back({row.shape});
    for (const auto& timing : row.timings) {
      std::string cell = timing ? format_rate(timing->rate.median / scale) : "–";
      if (timing && group.work.is_layer) {
        const Measurement& layer = *timing->measurement;
        cell += fmt::format(" ({})", format_rate(layer.bytes_moved() / median_time(layer)));
      }
      table.back().push_back(std::move(cell));
    }
  }
  return table;
}

std::vector<RankingRow> ranking_rows(const Report& report, const ComparisonGroup& group) {
  std::vector<RankingRow> rows;
  const std::vector<std::size_t> order = group.ranking();
  const double scale = group.unit().second;
  const double full_bar = full_bar_rate(report, group.work.simulated);
  for (const std::size_t index : order) {
    const auto& [entry, mean] = group.columns[index];
    RankingRow& row = rows.emplace_back(blank_ranking_row(report, group, entry));
    if (!mean) {
      continue;
    }
    row.bar_length = mean->median / full_bar;
    row.rate = format_rate(mean->median / scale);
    for (const ComparisonGroup::MetricMeans& metric : group.metrics) {
      row.metrics.push_back(metric.means[index] ? metric.format(*metric.means[index]) : "");
    }
    if (order.size() > 1) {
      const Speedup speedup = Speedup::of(*mean, group.columns[group.reference].mean.value());
      row.speedup = format_speedup(speedup.ratio);
      row.interval = index == group.reference ? "" : format_interval(speedup);
    }
  }
  for (const std::size_t entry : group.disqualified) {
    rows.emplace_back(blank_ranking_row(report, group, entry)).disqualified_by =
        report.entries[entry].disqualifying_finding(group.dtype_of_entry.at(entry));
  }
  return rows;
}

std::string describe_settings(const ReportEntry& entry) {
  std::vector<std::string> parts;
  for (const auto& [result, run] : entry.sources) {
    const RunConfig& settings = result->settings;
    if (!run->cases.empty() && !settings.tier.empty()) {
      append_new(parts, settings.filter.empty() || settings.filter == "*"
                            ? settings.tier + " tier"
                            : "only the cases " + settings.filter);
    }
    append_new(parts, fmt::format("seed {}", settings.seed));
  }
  if (const std::optional<std::int64_t> tried = entry.algorithms) {
    parts.push_back(tried > 1 ? fmt::format("the fastest of {} algorithms", *tried)
                              : "the heuristic's first algorithm");
  }
  if (entry.run.device().kind == DeviceKind::cpu) {
    parts.push_back(count_of(entry.result().context.num_cpus, "core"));
  }
  return join(parts, ", ");
}

}  // namespace gpuvet
