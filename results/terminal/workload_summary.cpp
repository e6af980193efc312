#include "results/terminal/workload_summary.h"

#include <set>

#include <fmt/format.h>

#include "core/lists.h"
#include "results/compare/comparison_text.h"
#include "results/sequences.h"
#include "results/workload/labels.h"
#include "results/workload/sentences.h"

namespace gpuvet {
namespace {

constexpr std::size_t heaviest_rows_shown = 15;
constexpr std::size_t changed_rows_shown = 15;  // In addition to the heaviest.

std::vector<TimedRow> heaviest_first(std::vector<TimedRow> rows) {
  std::ranges::stable_sort(rows, std::greater{}, &TimedRow::share);
  return rows;
}

/// The row's name, problem, count and share.
std::vector<std::string> row_cells(const TimedRow& row) {
  return {short_text(row.gemm.name), short_id(row.gemm.problem),
          fmt::format("{:.0f}", row.gemm.calls), format_fraction(row.share)};
}

/// One row that stands for several.
TimedRow sum_of_rows(const std::vector<TimedRow>& rows) {
  TimedRow sum{{.problem = "and " + count_of(rows.size(), "more row")}};
  for (const TimedRow& row : rows) {
    sum.gemm.calls += row.gemm.calls;
    sum.nanoseconds += row.nanoseconds;
    sum.share += row.share;
  }
  return sum;
}

std::string indented(const TextTable& table) {
  std::vector<std::string> lines = split(align_columns(table), '\n');
  lines.pop_back();
  return format_each("  {}\n", lines);
}

std::string total_lines(const std::string& label, const Total& total, const std::string& sentence) {
  return fmt::format("  {}: {}\n", total_title(label, total), sentence) +
         format_each("    {}\n", describe_gaps(total.coverage));
}

}  // namespace

std::string describe_workload(const Result& result, const Comparison* comparison) {
  std::string text;
  std::set<std::pair<std::string, std::string>> compared;  // Each total's run and part.
  for (const RunComparison& run :
       comparison != nullptr ? comparison->runs : std::vector<RunComparison>()) {
    for (const TotalChange& change : run.totals) {
      compared.emplace(run.label, change.after.part);
      text += total_lines(run.label, change.after, describe_total(change));
      text += fmt::format("    now {}, before {}\n", format_total_time(change.after),
                          format_total_time(change.before));
    }
  }
  const std::vector<WorkloadPart> parts = parts_of(result.settings);
  for (const Run& run : result.runs) {
    for (const Total& total : totals_of(parts, run)) {
      if (!compared.contains({run.label, total.part})) {
        text += total_lines(run.label, total, describe_total(total));
      }
    }
  }
  text += format_each("  {}\n", workload_remarks(result));
  return text.empty() ? ""
                      : fmt::format("workload {}{}\n{}\n", workload_title(result.settings),
                                    result.simulated ? " (simulated)" : "", text);
}

TextTable tabulate_total(const Total& total, std::size_t max_rows) {
  std::vector<TimedRow> rows = heaviest_first(total.rows);
  if (rows.size() > max_rows + 1) {
    const TimedRow rest =
        sum_of_rows({rows.begin() + static_cast<std::ptrdiff_t>(max_rows), rows.end()});
    rows.resize(max_rows);
    rows.push_back(rest);
  }
  TextTable table{{"name", "problem", "calls", "share", "time of all calls"}};
  for (const TimedRow& row : rows) {
    table.push_back(row_cells(row));
    table.back().push_back(format_time(row.nanoseconds));
  }
  return without_empty_columns(std::move(table));
}

std::string describe_workload_rows(const Result& result) {
  const std::vector<WorkloadPart> parts = parts_of(result.settings);
  std::set<std::string> targets;
  std::string text;
  for (const Run& run : result.runs) {
    const std::vector<Total> totals = totals_of(parts, run);
    if (totals.empty() || !targets.insert(to_string(run.target)).second) {
      continue;
    }
    for (const Total& total : totals) {
      text += fmt::format("\n{}{}\n{}", total_title(run.label, total),
                          result.simulated ? " (simulated)" : "",
                          indented(tabulate_total(total, heaviest_rows_shown)));
    }
  }
  return text;
}

std::string describe_changed_rows(const TotalChange& total, const std::vector<SpeedChange>& rows) {
  std::unordered_map<std::string_view, const SpeedChange*> speeds;
  for (const SpeedChange& speed : rows) {
    speeds[speed.id] = &speed;
  }
  TextTable table{{"name", "problem", "calls", "share", "old", "new", "change", "verdict"}};
  const auto add = [&](const TimedRow& row, const std::vector<std::string>& change) {
    table.push_back(concat(row_cells(row), change));
  };
  const auto add_change = [&](const TimedRow& row, const SpeedChange& speed) {
    const auto [before, after] = format_times(speed);
    add(row, {before, after, "time x " + format_ratio(speed.time), describe_verdict(speed)});
  };
  add_change({{.problem = comma_list({"total", short_text(total.after.part)}),
               .calls = total.after.coverage.calls},
              0,
              1},
             total.speed);

  std::vector<TimedRow> hidden;
  std::map<SpeedVerdict, std::size_t> hidden_verdicts;
  std::size_t shown = 0;
  for (const TimedRow& row : heaviest_first(total.after.rows)) {
    const SpeedChange& speed = *speeds.at(timing_id_of(row.gemm));
    if (shown < heaviest_rows_shown + (speed.is_step() ? changed_rows_shown : 0)) {
      add_change(row, speed);
      ++shown;
    } else {
      hidden.push_back(row);
      ++hidden_verdicts[speed.verdict];
    }
  }
  if (!hidden.empty()) {
    add(sum_of_rows(hidden), {"", "", "",
                              join(transformed(hidden_verdicts,
                                               [](const auto& entry) {
                                                 return fmt::format("{} {}", entry.second,
                                                                    name_of(entry.first));
                                               }),
                                   ", ")});
  }
  return indented(without_empty_columns(std::move(table)));
}

}  // namespace gpuvet
