#include "results/report/report.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/format/result_folder.h"
#include "results/report/prices.h"
#include "results/sequences.h"
#include "results/verdict/comparison_issues.h"
#include "results/verdict/workload_issues.h"

namespace gpuvet {
namespace {

bool is_current(const Result& result, const std::vector<ReportEntry>& entries) {
  return result.runs.empty() || std::ranges::any_of(entries, [&](const ReportEntry& one) {
           return std::ranges::count(one.sources, &result, &RunOfResult::result) > 0;
         });
}

/// A baseline store has a file for each run of a result. Together they are judged as that result
/// was, because the targets on one device share the work.
std::vector<Result> rejoin_runs(const std::vector<const Result*>& results) {
  std::vector<Result> joined;
  for (const Result* result : results) {
    const auto same = std::ranges::find_if(joined, [&](const Result& one) {
      return one.context == result->context && one.settings == result->settings &&
             result->conclusion.empty() && result->unusable.empty() && result->incomplete.empty() &&
             result->runs.size() == 1 &&
             std::ranges::count(one.runs, result->runs.front().label, &Run::label) == 0;
    });
    if (same == joined.end()) {
      joined.push_back(*result);
    } else {
      same->runs.push_back(result->runs.front());
    }
  }
  return joined;
}

/// The runs of the entries. Cards in different machines often have the same PCI address, so each
/// address is qualified by its machine, or else they would count as one GPU.
std::vector<Run> runs_of_all_machines(const std::vector<ReportEntry>& entries) {
  return transformed(entries, [](const ReportEntry& entry) {
    Run run = entry.run;
    if (std::string& address = run.device_stack.device.pci_address; !address.empty()) {
      address = join({entry.result().context.host_name, entry.result().scenario, address}, " ");
    }
    return run;
  });
}

}  // namespace

Report::Report(std::vector<Result> all_results, const std::string& against,
               const std::vector<std::string>& prices)
    : results(std::move(all_results)),
      entries(with_prices(make_entries(results, superseded_entries), prices)),
      groups(group_timings(entries, against.empty() ? 0 : find_entry(entries, against))),
      workloads(rank_workloads(results, entries, groups)) {
  comparison = compare_with_earlier(results);
  std::vector<Issue> issues = comparison ? find_issues(*comparison) : std::vector<Issue>{};
  std::vector<const Result*> current = transformed(results, [](auto& one) { return &one; });
  std::erase_if(current, [&](const Result* one) { return !is_current(*one, entries); });
  std::vector<std::string> workload_gaps;
  for (const Result& result : rejoin_runs(current)) {
    append_new(workload_gaps, describe_workload_coverage(result));
    append_all(issues, stored_verdict(result).issues);
    for (const UnusableTarget& target : result.unusable) {
      append_new(unusable, target);
    }
  }
  verdict = results.size() == 1
                ? stored_verdict(results.front())
                : decide(std::move(issues), describe_coverage(runs_of_all_machines(entries),
                                                              comparison ? &*comparison : nullptr) +
                                                join(workload_gaps, ""));
}

bool Report::is_simulated() const {
  return std::ranges::any_of(results, &Result::simulated);
}

bool Report::leads_with_rankings() const {
  return is_for_comparing && verdict.code == ExitCode::ok &&
         std::ranges::any_of(groups, &ComparisonGroup::has_rivals);
}

std::string Report::heading() const {
  if (!title.empty()) {
    return title;
  }
  return leads_with_rankings() ? "GEMM comparison" : "gpuvet report";
}

std::vector<Result> read_for_report(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored) || fs::exists(path / result_file_name, ignored)) {
      files.push_back(path);
    } else if (const std::vector<fs::path> below = json_files_below(path); !below.empty()) {
      append_all(files, below);
    } else {
      throw UsageError(fmt::format("{} holds no .json file", path.string()));
    }
  }
  std::vector<Result> results;
  read_results_ahead(files, ResultDetail::full,
                     [&](std::future<Result>& result) { results.push_back(result.get()); });
  return results;
}

ReportFormat format_for(const fs::path& file) {
  static const std::map<std::string, ReportFormat> formats{
      {".html", html_report}, {".htm", html_report},  {".md", markdown_report},
      {".csv", csv_report},   {".xml", junit_report}, {".prom", prometheus_report}};
  const auto format = formats.find(to_lower(file.extension().string()));
  if (format == formats.end()) {
    throw UsageError(fmt::format(
        "the report's name must end in .html, .md, .csv, .xml or .prom, and {} does not",
        file.string()));
  }
  return format->second;
}

}  // namespace gpuvet
