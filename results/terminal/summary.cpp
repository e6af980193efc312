#include "results/terminal/summary.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/findings.h"
#include "results/terminal/kernel_tables.h"
#include "results/terminal/throughput.h"
#include "results/terminal/timing_table.h"

namespace gpuvet {
namespace {

constexpr std::size_t findings_shown = 6;

std::string describe_findings(const Result& result, const Run& run) {
  const std::vector<Finding> findings = findings_of(run);
  std::string text;
  for (std::size_t i = 0; i < std::min(findings.size(), findings_shown); ++i) {
    text += fmt::format("  {}\n    {}\n", headline(findings[i]),
                        join(split(evidence(result, run, findings[i]), '\n'), "\n    "));
  }
  if (findings.size() > findings_shown) {
    text +=
        fmt::format("  ... and {}\n", count_of(findings.size() - findings_shown, "more finding"));
  }
  return text;
}

std::string describe_run(const Result& result, const Run& run) {
  std::string text =
      fmt::format("{}: {} on {}\n", run.label, describe_versions(run.device_stack.stack),
                  describe_device(run.device_stack));
  if (!run.kernels.empty()) {
    text += fmt::format("  kernels: {}\n", summarise_kernels(run));
  }
  if (!run.cases.empty()) {
    text += fmt::format("  conformance: {}\n", describe_counts(run.cases));
  }
  for (const std::string& remark : remarks_on(run)) {
    text += fmt::format("  {}\n", remark);
  }
  return text + describe_findings(result, run);
}

std::string describe_table(const Result& result, const ThroughputTable& table) {
  const std::string heading =
      fmt::format("{} GFLOP/s{}", table.dtype, result.simulated ? " (simulated)" : "");
  if (std::ranges::all_of(table.rows, [](const auto& row) {
        return std::ranges::all_of(row.cells,
                                   [](const auto& cell) { return cell.text() == "skipped"; });
      })) {
    return fmt::format("\n{}: every shape was skipped\n", table.dtype);
  }
  std::size_t first_width = heading.size();
  for (const auto& row : table.rows) {
    first_width = std::max(first_width, row.shape.size());
  }
  const auto width = [&](std::size_t column) {
    return std::max<std::size_t>(result.runs[column].label.size(), 8) + 2;
  };
  std::string text = fmt::format("\n{:<{}}", heading, first_width);
  for (std::size_t column = 0; column < result.runs.size(); ++column) {
    text += fmt::format("{:>{}}", result.runs[column].label, width(column));
  }
  for (const auto& row : table.rows) {
    text += fmt::format("\n{:<{}}", row.shape, first_width);
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      text += fmt::format("{:>{}}", row.cells[column].text(), width(column));
    }
  }
  return text + '\n';
}

}  // namespace

std::string format_date(const std::string& iso_date) {
  if (iso_date.size() < 17 || !iso_date.ends_with('Z')) {
    return iso_date;
  }
  return fmt::format("{} {} UTC", iso_date.substr(0, 10), iso_date.substr(11, 5));
}

std::string describe_counts(const std::vector<CaseResult>& cases) {
  std::vector<std::string> parts;
  for (const auto& [outcome, name] : names_of(Outcome{})) {
    const auto total = std::ranges::count_if(cases, [wanted = outcome](const CaseResult& check) {
      return check.outcome == wanted && check.is_applicable();
    });
    if (total > 0 || outcome == Outcome::passed || outcome == Outcome::failed) {
      parts.push_back(fmt::format("{} {}", total, name));
    }
  }
  return join(parts, ", ");
}

std::vector<std::string> remarks_on(const Run& run) {
  std::map<std::pair<Outcome, std::string>, std::size_t> counts;
  for (const CaseResult& check : all_checks(run)) {
    if (!check.is_applicable()) {
      continue;
    }
    if (check.outcome == Outcome::skipped || check.outcome == Outcome::advisory) {
      ++counts[{check.outcome, std::string(first_line(check.message))}];
    } else if (!check.left_out.empty()) {
      ++counts[{check.outcome, check.left_out}];
    }
  }
  std::vector<std::string> remarks;
  remarks.reserve(counts.size());
  for (const auto& [key, total] : counts) {
    remarks.push_back(fmt::format("{} {}{}: {}", total, name_of(key.first),
                                  key.first == Outcome::passed ? " in part" : "", key.second));
  }
  append_all(remarks, run.waiver_notices);
  append_all(remarks, run.notes);
  append_all(remarks, describe_conditions(run));
  return remarks;
}

std::string describe_runs(const Result& result) {
  std::string text;
  for (const UnusableTarget& unusable : result.unusable) {
    const std::string name = to_string(unusable.target);
    text += unusable.required || unusable.is_finding() ? explain(name, unusable.problem)
                                                       : summarise(name, unusable.problem);
    text += '\n';
  }
  for (const Run& run : result.runs) {
    text += describe_run(result, run);
  }
  for (const std::string& warning : kernel_warnings(result)) {
    text += fmt::format("warning: {}\n", warning);
  }
  return text;
}

std::string describe(const Result& result, Detail detail) {
  std::string text = describe_runs(result);
  for (const Run& run : result.runs) {
    if (const auto table = tabulate_timings(run, result.runs);
        table && detail == Detail::each_timing) {
      text += '\n' + align_columns(*table);
    }
  }
  if (detail == Detail::throughput || result.runs.size() > 1) {
    for (const ThroughputTable& table : tabulate_throughput(result.runs)) {
      text += describe_table(result, table);
    }
  }
  for (const Run& run : result.runs) {
    if (const std::optional<TextTable> table = tabulate_probes(run)) {
      text += '\n' + align_columns(*table);
    }
  }
  return text;
}

}  // namespace gpuvet
