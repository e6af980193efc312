#include "results/store/version_tables.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "results/sequences.h"
#include "results/terminal/summary.h"
#include "results/workload/labels.h"

namespace gpuvet {
namespace {

constexpr std::size_t max_version_columns = 8;

std::string value_in(const Version& version, const std::string& name) {
  const auto fact = version.facts.find(name);
  return fact == version.facts.end() ? "" : fact->second.value;
}

/// Names each version by the facts in which the versions differ, up to a kind of fact.
std::vector<std::string> names_by_facts(const std::vector<Version>& versions,
                                        StackFact::Kind last_kind) {
  return transformed(versions, [&](const Version& version) {
    std::vector<std::string> parts;
    for (const auto& entry : version.facts) {
      const StackFact& fact = entry.second;
      const auto differs = [&](const Version& other) {
        return value_in(other, entry.first) != fact.value;
      };
      if (fact.kind <= last_kind && !fact.value.empty() && std::ranges::any_of(versions, differs)) {
        parts.push_back(fmt::format("{} {}", entry.first, fact.value));
      }
    }
    return parts.empty() ? version.software : join(parts, ", ");
  });
}

/// Version numbers alone, unless it takes the builds or the paths to tell the versions apart.
std::vector<std::string> names_of_versions(const std::vector<Version>& versions) {
  for (const StackFact::Kind kind : {StackFact::Kind::version, StackFact::Kind::build}) {
    std::vector<std::string> names = names_by_facts(versions, kind);
    if (std::set(names.begin(), names.end()).size() == names.size()) {
      return names;
    }
  }
  return names_by_facts(versions, StackFact::Kind::path);
}

/// The shortest and the longest time of a timing; nullopt if no version has one.
std::optional<Interval> range_of_times(const History& history, std::size_t timing) {
  std::optional<Interval> range;
  for (const Version& version : history.versions) {
    if (const std::optional<double> time = version.times[timing]) {
      const Interval so_far = range.value_or(Interval{*time, *time});
      range = {std::min(so_far.low, *time), std::max(so_far.high, *time)};
    }
  }
  return range;
}

}  // namespace

std::optional<double> mean_ratio(const Version& before, const Version& after) {
  std::vector<double> ratios;
  for (std::size_t timing = 0; timing < after.times.size(); ++timing) {
    if (before.times[timing] && after.times[timing]) {
      ratios.push_back(*after.times[timing] / *before.times[timing]);
    }
  }
  return ratios.empty() ? std::nullopt : std::optional(std::exp(LogSummary::of(ratios).mean));
}

TextTable tabulate_versions(const History& history) {
  const std::vector<Version>& versions = history.versions;
  const std::vector<std::string> names = names_of_versions(versions);
  TextTable table{
      {"", "Version", "First run", "Runs", "Failing", "Time / previous", "Time / first"}};
  for (std::size_t i = 0; i < versions.size(); ++i) {
    const auto against = [&](std::size_t other) {
      const std::optional<double> ratio =
          i > 0 ? mean_ratio(versions[other], versions[i]) : std::nullopt;
      return ratio ? fmt::format("{:.2f}", *ratio) : "";
    };
    table.push_back({fmt::format("v{}", i + 1), names[i], format_date(versions[i].first_date),
                     std::to_string(versions[i].runs), std::to_string(versions[i].failing_cases),
                     against(i - 1), against(0)});
  }
  return without_empty_columns(std::move(table));
}

TextTable tabulate_times_by_version(const History& history) {
  std::vector<std::pair<std::size_t, Interval>> timings;
  for (std::size_t timing = 0; timing < history.timing_names.size(); ++timing) {
    if (const std::optional<Interval> range = range_of_times(history, timing)) {
      timings.emplace_back(timing, *range);
    }
  }
  std::ranges::stable_sort(timings, std::greater{},
                           [](const auto& one) { return one.second.high / one.second.low; });
  std::vector<std::size_t> columns;
  TextTable table{{"Timing"}};
  for (std::size_t i = 0; i < history.versions.size(); ++i) {
    if (i == 0 || i + max_version_columns > history.versions.size()) {
      columns.push_back(i);
      table.front().push_back(fmt::format("v{}", i + 1));
    }
  }
  for (const auto& [timing, range] : timings) {
    table.push_back({short_id(history.timing_names[timing])});
    for (const std::size_t column : columns) {
      const std::optional<double> time = history.versions[column].times[timing];
      table.back().push_back(time ? format_time(*time, range.low) : "-");
    }
  }
  return timings.empty() ? TextTable() : table;
}

std::string describe_by_version(const History& history) {
  constexpr std::size_t timings_shown = 12;
  TextTable times = tabulate_times_by_version(history);
  const std::size_t hidden = keep_first(times, 1 + timings_shown);
  return align_columns(tabulate_versions(history)) +
         (times.empty() ? "" : '\n' + align_columns(times)) +
         (hidden > 0 ? fmt::format("and {}; see --verbose\n", count_of(hidden, "more timing"))
                     : "");
}

}  // namespace gpuvet
