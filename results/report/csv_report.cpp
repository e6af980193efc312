#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/compare/rounds.h"
#include "results/report/ranking.h"
#include "results/terminal/timing_table.h"

namespace gpuvet {
namespace {

/// Users' scripts go by these names: add to their end, and never rename one.
constexpr std::string_view csv_heading =
    "target,device,kind,simulated,libraries,kernel_driver,host,date,id,dtype,outcome,disqualified,"
    "message,shape,math_mode,cache_mode,algorithm,rounds,microseconds,gflops,gflops_low,gflops_"
    "high,"
    "picojoules_per_flop,in_summary,against,speedup,speedup_low,speedup_high,method,inputs,"
    "checked_share\r\n";

constexpr auto columns_before_method =
    std::ranges::count(csv_heading.substr(0, csv_heading.find("method")), ',');

using Cells = std::vector<std::string>;

/// A spreadsheet runs what starts like a formula, even in quotes, unless an apostrophe comes first.
std::string text_cell(std::string_view text) {
  std::string cell = printable(text);
  const auto first = cell.find_first_not_of(" \t\n");
  if (first != std::string::npos &&
      std::string_view("=+-@").find(cell[first]) != std::string_view::npos) {
    cell.insert(0, "'");
  }
  return cell.find_first_of(",;\"\t\n") == std::string::npos
             ? cell
             : '"' + join(split(cell, '"'), "\"\"") + '"';
}

std::string number_cell(double value) {
  return fmt::format("{:.6g}", value);
}

std::string bool_cell(bool value) {
  return value ? "true" : "false";
}

/// The last columns, for each timing that is in a contest.
std::unordered_map<const Measurement*, Cells> placings_of(const Report& report) {
  std::unordered_map<const Measurement*, Cells> placings;
  for (const ComparisonGroup& group : report.groups) {
    for (const ComparisonGroup::Row& row : group.rows) {
      const auto& reference = row.timings[group.reference];
      for (const auto& timing : row.timings) {
        if (!timing) {
          continue;
        }
        Cells& cells = placings[timing->measurement] = {bool_cell(row.is_common())};
        if (reference) {
          const Speedup speedup =
              &timing == &reference ? Speedup{} : Speedup::of(timing->rate, reference->rate);
          cells.insert(cells.end(), {text_cell(report.entry_of(group, group.reference).name()),
                                     number_cell(speedup.ratio), number_cell(speedup.low),
                                     number_cell(speedup.high)});
        }
      }
    }
  }
  return placings;
}

Cells check_cells(const ReportEntry& entry, const CaseResult& check) {
  const DeviceStack& device_stack = entry.run.device_stack;
  const std::string dtype = dtype_of_case(check.id);
  return {text_cell(entry.name()),
          text_cell(device_stack.device.name),
          std::string(name_of(device_stack.device.kind)),
          bool_cell(entry.is_simulated()),
          text_cell(describe_versions(device_stack.stack)),
          text_cell(device_stack.stack.kernel_driver),
          text_cell(entry.result().context.host_name),
          text_cell(entry.result().context.date),
          text_cell(check.id),
          dtype,
          std::string(name_of(check.outcome)),
          bool_cell(entry.disqualifying_finding(dtype) != nullptr),
          text_cell(first_line(check.message))};
}

Cells timing_cells(const Measurement& timing) {
  Cells cells{text_cell(timing.shape), text_cell(timing.math_mode), text_cell(timing.cache_mode),
              text_cell(describe_algorithms(timing))};
  if (!timing.samples.empty()) {
    const std::vector<double> times = round_times(timing);
    cells.insert(cells.end(), {std::to_string(times.size()), number_cell(median(times) / 1000)});
  }
  if (!timing.samples.empty() && timing.flops >= 1) {
    const Throughput rate = throughput_of(timing);
    cells.insert(cells.end(),
                 {number_cell(rate.median), number_cell(rate.low), number_cell(rate.high),
                  timing.joules ? number_cell(*timing.joules * 1e12 / timing.flops) : ""});
  }
  cells.resize(10);
  return cells;
}

std::string csv_line(Cells cells) {
  cells.resize(std::ranges::count(csv_heading, ',') + 1);
  return join(cells, ",") + "\r\n";
}

}  // namespace

std::string csv_report(const Report& report) {
  auto placings = placings_of(report);
  std::string text(csv_heading);
  for (const ReportEntry& entry : report.entries) {
    for (const Measurement& timing : entry.run.measurements) {
      Cells cells = check_cells(entry, timing.check);
      append_all(cells, timing_cells(timing));
      append_all(cells, placings.try_emplace(&timing, Cells{bool_cell(false)}).first->second);
      const std::optional<double> checked = checked_share(timing);
      cells.resize(columns_before_method);
      append_all(cells, {text_cell(timing.method), text_cell(timing.inputs),
                         checked ? number_cell(*checked) : ""});
      text += csv_line(cells);
    }
    for (const CaseResult& check : entry.run.cases) {
      text += has_failed(check) ? csv_line(check_cells(entry, check)) : "";
    }
  }
  return text;
}

}  // namespace gpuvet
