#pragma once

#include "core/immovable.h"
#include "core/os/files.h"
#include "results/compare/comparison.h"
#include "results/report/comparison_group.h"
#include "results/report/workload_ranking.h"
#include "results/verdict/verdict.h"

namespace gpuvet {

/// The content of a report, from which every format is printed.
struct Report : Immovable {
  /// `against` names the reference entry, as for find_entry(); if empty, the first entry is used.
  /// `prices` are as for with_prices(). Throws UsageError. Precondition: there is at least one
  /// result.
  explicit Report(std::vector<Result> all_results, const std::string& against = "",
                  const std::vector<std::string>& prices = {});

  bool is_simulated() const;
  /// True if the rankings come before the verdict. Only a PASS ever comes after them.
  bool leads_with_rankings() const;
  /// The user's title, or else one that fits the report.
  std::string heading() const;
  const ReportEntry& entry_of(const ComparisonGroup& group, std::size_t column) const {
    return entries[group.columns[column].entry];
  }

  std::string title;              // The user's text. May be empty.
  bool is_for_comparing = false;  // False for the reports of a run, which lead with its verdict.
  std::vector<Result> results;
  std::size_t superseded_entries = 0;  // Earlier stacks, which appear only in the history.
  std::vector<ReportEntry> entries;
  std::vector<ComparisonGroup> groups;
  std::vector<ReportedWorkload> workloads;
  Verdict verdict;
  std::vector<UnusableTarget> unusable;
  std::optional<Comparison> comparison;  // With the baselines, or with the earlier results.
};

/// Each path is a result, the folder of a run, or a folder with results at any depth. Throws
/// UsageError.
std::vector<Result> read_for_report(const std::vector<fs::path>& paths);

using ReportFormat = std::string (*)(const Report&);

/// The format for the file's extension. Throws UsageError if there is none.
ReportFormat format_for(const fs::path& file);

/// One page that needs no network and no JavaScript.
std::string html_report(const Report& report);
/// A summary that fits in a GitHub comment.
std::string markdown_report(const Report& report);
/// A row for each total, each timing, each failed case, and each health check that did not simply
/// pass.
std::string csv_report(const Report& report);
/// A test suite for each entry. There is a failure whenever the verdict is not PASS.
std::string junit_report(const Report& report);
/// Gauges in Prometheus's text format, for node_exporter's textfile collector.
std::string prometheus_report(const Report& report);
/// Only the verdict INCOMPLETE, for when the results cannot be read.
std::string prometheus_without_results(const std::string& title);

}  // namespace gpuvet
