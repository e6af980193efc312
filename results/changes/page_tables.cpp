#include <cmath>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/changes/page.h"
#include "results/compare/comparison_text.h"
#include "results/sequences.h"
#include "results/store/version_tables.h"
#include "results/terminal/summary.h"
#include "results/workload/labels.h"
#include "results/workload/sentences.h"

namespace gpuvet::page {
namespace {

using Cells = std::vector<std::string>;

struct Row {
  Cells cells;
  Tone tone = Tone::plain;
};

/// The first rows as one table, and the rest folded. Columns with no content are left out.
Blocks tables_of(const Cells& text_headings, const Cells& number_headings,
                 const std::vector<Row>& rows, std::string_view noun = "row") {
  constexpr std::size_t rows_shown = 30;
  Blocks blocks;
  for (std::size_t first = 0; first < rows.size();) {
    const std::size_t end = first == 0 ? std::min(rows.size(), rows_shown) : rows.size();
    Table table{
        .cells = {concat(text_headings, number_headings)},
        .folded_under = first > 0 ? count_of(end - first, "more " + std::string(noun)) : ""};
    for (; first < end; ++first) {
      table.cells.push_back(rows[first].cells);
      table.tones.push_back(rows[first].tone);
    }
    table.cells = without_empty_columns(std::move(table.cells));
    table.text_columns = std::ranges::count_if(table.cells.front(), [&](const std::string& name) {
      return std::ranges::count(text_headings, name) > 0;
    });
    blocks.emplace_back(std::move(table));
  }
  return blocks;
}

/// Empty if there is only one run, which needs no column.
std::string target_cell(const RunComparison& run, const std::vector<RunComparison>& runs) {
  return runs.size() > 1 ? run.label : "";
}

Tone tone_of_change(const SpeedChange& speed, double threshold_percent) {
  const bool is_doubtful = speed.hides_large_slowdown(threshold_percent) ||
                           speed.inconclusive_reason != InconclusiveReason::none;
  return speed.has_regressed() ? Tone::bad
         : speed.is_step()     ? Tone::good
         : is_doubtful         ? Tone::warn
                               : Tone::plain;
}

const Cells change_headings{"Old", "New", "Ratio", "Interval"};

Cells change_cells(const SpeedChange& speed) {
  const auto [before, after] = format_times(speed);
  const std::optional<Interval>& interval = speed.time.interval;
  return {before, after, fmt::format("{:.3f}", speed.time.ratio),
          interval ? fmt::format("{:.3f} to {:.3f}", interval->low, interval->high) : "one round"};
}

}  // namespace

Blocks machine_table(const std::vector<RunComparison>& runs) {
  std::vector<Row> rows;
  const auto add = [&](const char* name, const auto& fact) {
    const auto entries = labels_by_value(runs, [&](const RunComparison& run) {
      const std::string before = std::invoke(fact, run.before);
      const std::string after = std::invoke(fact, run.after);
      const Cells value{before, after == before ? "the same" : after};
      const bool is_known = !run.before.date.empty() && !(before + after).empty();
      return std::vector<Cells>(is_known ? 1 : 0, value);
    });
    for (const auto& [value, labels] : entries) {
      const std::string owners = entries.size() > 1 ? " of " + join(labels, ", ") : "";
      rows.push_back({concat(Cells{name + owners}, value)});
    }
  };
  if (std::ranges::any_of(runs, &RunComparison::is_interleaved)) {
    add("Target", &ComparedSide::label);
  }
  add("Host", &ComparedSide::host);
  add("Device", &ComparedSide::device);
  add("UUID", &ComparedSide::uuid);
  add("Software", &ComparedSide::software);
  add("Measured", [](const ComparedSide& side) { return format_date(side.date); });
  add("gpuvet", &ComparedSide::gpuvet_version);
  return tables_of({"", "Old", "New"}, {}, rows);
}

Blocks overview_table(const std::vector<RunComparison>& runs) {
  std::vector<Row> rows;
  for (const RunComparison& run : runs) {
    const std::size_t worse_checks = run.newly_failing.size() + run.no_longer_run.size();
    const bool is_worse = worse_checks > 0 ||
                          std::ranges::any_of(run.totals_and_speeds(), &SpeedChange::has_regressed);
    rows.push_back({{run.label, std::to_string(run.common_cases), std::to_string(worse_checks),
                     std::to_string(run.speeds.size())},
                    is_worse ? Tone::bad : Tone::plain});
    for (const auto& [verdict, name] : names_of(SpeedVerdict{})) {
      rows.back().cells.push_back(
          std::to_string(std::ranges::count(run.speeds, verdict, &SpeedChange::verdict)));
    }
  }
  const bool has_counts = std::ranges::any_of(runs, &RunComparison::common_cases);
  return has_counts ? tables_of({"Target"},
                                {"Checks", "Got worse", "Timings", "Regressed", "Improved",
                                 "Unchanged", "Inconclusive"},
                                rows, "target")
                    : Blocks();
}

Blocks total_tables(const std::vector<RunComparison>& runs) {
  std::vector<Row> rows;
  List sentences;
  for (const RunComparison& run : runs) {
    for (const TotalChange& total : run.totals) {
      const std::string title = total_title(run.label, total.after);
      rows.push_back(
          {concat(Cells{title, describe_verdict(total.speed)}, change_cells(total.speed)),
           tone_of_change(total.speed, max_unresolved_slowdown_percent)});
      sentences.items.push_back(join(
          concat(Cells{title + ": " + describe_total(total)}, describe_gaps(total.after.coverage)),
          "; "));
    }
  }
  return rows.empty() ? Blocks()
                      : concat(tables_of({"Total", "Outcome"}, change_headings, rows, "total"),
                               Blocks{sentences});
}

Blocks check_tables(const std::vector<RunComparison>& runs) {
  constexpr std::size_t max_message_bytes = 200;
  std::vector<Row> rows;
  for (const auto& [name, cases, is_regression] : check_changes) {
    for (const RunComparison& run : runs) {
      for (const CaseResult& check : run.*cases) {
        rows.push_back({{target_cell(run, runs), short_id(check.id), name,
                         short_text(first_line(check.message), max_message_bytes)},
                        is_regression ? Tone::bad : Tone::good});
      }
    }
  }
  return tables_of({"Target", "Check", "Change", "Message"}, {}, rows, "check");
}

Blocks timing_tables(const std::vector<RunComparison>& runs, double threshold_percent) {
  std::vector<std::pair<double, Row>> sized_rows;
  for (const RunComparison& run : runs) {
    std::map<std::string, std::string> names = row_names(run);
    for (const SpeedChange& speed : run.speeds) {
      const Cells cells{target_cell(run, runs), short_text(names[speed.id]), short_id(speed.id),
                        describe_verdict(speed)};
      sized_rows.emplace_back(
          speed.is_step()                                 ? std::abs(std::log(speed.time.ratio))
          : speed.hides_large_slowdown(threshold_percent) ? speed.upper_bound.value_or(HUGE_VAL)
                                                          : 0,
          Row{concat(cells, change_cells(speed)), tone_of_change(speed, threshold_percent)});
    }
  }
  std::ranges::stable_sort(sized_rows, std::greater{},
                           [](const auto& one) { return std::pair(one.second.tone, one.first); });
  return tables_of({"Target", "Name", "Timing", "Outcome"}, change_headings,
                   transformed(sized_rows, &std::pair<double, Row>::second), "timing");
}

Blocks version_tables(const History& history) {
  Blocks blocks{Table{tabulate_versions(history), 3}};
  if (history.versions.size() > 1) {
    blocks.emplace_back(
        Paragraph{fmt::format("A version is named by what differs. In full, v1 is {}.",
                              history.versions.front().software)});
  }
  if (const TextTable times = tabulate_times_by_version(history); !times.empty()) {
    std::vector<Row> rows = transformed(times, [](const Cells& cells) { return Row{cells}; });
    rows.erase(rows.begin());
    append_all(blocks,
               tables_of({times[0][0]}, {times[0].begin() + 1, times[0].end()}, rows, "timing"));
  }
  return blocks;
}

}  // namespace gpuvet::page
