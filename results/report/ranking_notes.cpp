#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/report/prices.h"
#include "results/report/ranking.h"
#include "results/sequences.h"

namespace gpuvet {
namespace {

/// A result has no field for a CPU library's threads. They end its build details, as in
/// "zen3 kernels, 2 threads".
std::string threads_of(const ReportEntry& entry) {
  for (const LibraryInfo& library : entry.run.stack().libraries) {
    const std::vector<std::string> words = split(library.build, ' ');
    if (words.size() > 1 && words.back().starts_with("thread") &&
        parse_integer(words[words.size() - 2])) {
      return words[words.size() - 2];
    }
  }
  return "";
}

std::string cores_of(const ReportEntry& entry) {
  const int cores = entry.result().context.num_cpus;
  return cores > 0 ? std::to_string(cores) : "";
}

std::string power_limit_of(const ReportEntry& entry) {
  const std::optional<std::int64_t> limit = entry.run.setup.power_limit_milliwatts;
  return limit ? fmt::format("{:g} W", static_cast<double>(*limit) / 1000) : "";
}

/// A setting that affects speed.
struct RankedSetting {
  const char* subject;
  bool is_of_cpu;
  std::string (*value)(const ReportEntry& entry);  // Empty if unknown.
};

constexpr std::array ranked_settings{RankedSetting{"Thread counts", true, threads_of},
                                     RankedSetting{"CPU core counts", true, cores_of},
                                     RankedSetting{"Power limits", false, power_limit_of}};

/// Such as "Power limits differ: 700 W for cublas; 750 W for rocblas." Empty if they do not.
std::string describe_inequality(const RankedSetting& setting,
                                const std::vector<const ReportEntry*>& entries) {
  std::vector<std::string> values;
  std::map<std::string, std::vector<std::string>> names;
  for (const ReportEntry* entry : entries) {
    if ((entry->run.device().kind == DeviceKind::cpu) == setting.is_of_cpu) {
      const std::string value = setting.value(*entry);
      append_new(values, value);
      names[value].push_back(entry->name());
    }
  }
  const bool has_unknown = std::erase(values, "") > 0;
  if (values.size() < 2) {
    return "";
  }
  std::vector<std::string> parts = transformed(values, [&](const std::string& value) {
    return fmt::format("{} for {}", value, abbreviated_list(names[value]));
  });
  if (has_unknown) {
    parts.push_back("not recorded for " + abbreviated_list(names[""]));
  }
  return fmt::format("{} differ: {}.", setting.subject, join(parts, "; "));
}

std::vector<std::string> unequal_settings(const std::vector<const ReportEntry*>& entries) {
  auto notes = transformed(ranked_settings, [&](const RankedSetting& setting) {
    return describe_inequality(setting, entries);
  });
  std::erase(notes, "");
  return notes;
}

std::string describe_prices(const Report& report) {
  std::vector<std::string> prices;
  std::vector<std::string> unpriced;
  for (const ReportEntry& entry : report.entries) {
    if (entry.price) {
      append_new(prices, fmt::format("{} on {}", *entry.price, priced_device(entry)));
    } else {
      append_new(unpriced, priced_device(entry));
    }
  }
  if (prices.empty()) {
    return "";
  }
  return fmt::format(
      "PFLOP per unit of cost: The work of an hour, divided by its price. An hour costs {}.{}",
      join(prices, "; "),
      unpriced.empty() ? "" : " No price was given for " + join(unpriced, "; ") + '.');
}

}  // namespace

std::vector<std::string> unequal_settings(const Report& report, const ComparisonGroup& group) {
  return unequal_settings(
      transformed(group.columns, [&](const auto& one) { return &report.entries[one.entry]; }));
}

std::vector<std::string> unequal_settings(const Report& report, const TotalRanking& ranking) {
  return unequal_settings(
      transformed(ranking, [&](const EntryTotal& one) { return &report.entries[one.entry]; }));
}

std::vector<std::string> ranking_footnotes(const Report& report) {
  std::vector<std::string> notes;
  for (const ComparisonGroup& group : report.groups) {
    for (const ComparisonGroup::MetricMeans& metric : group.metrics) {
      if (metric.meaning != nullptr) {
        append_new(notes, fmt::format("{}: {}", metric.label, metric.meaning));
      }
    }
    if (const std::vector<std::string> dtypes = group.dtypes(); dtypes.size() > 1) {
      append_new(notes, fmt::format("{} are different formats of FP8. They have the same size and "
                                    "precision, but differ in "
                                    "range and in special values.",
                                    join(dtypes, " and ")));
    }
  }
  notes.push_back(describe_prices(report));
  std::erase(notes, "");
  return notes;
}

}  // namespace gpuvet
