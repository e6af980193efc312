#pragma once

#include <set>

#include "model/result/metrics.h"

namespace gpuvet {

struct ReportedFinding {
  std::size_t number = 0;  // Counted from 1 across the whole report.
  std::string headline;
  std::string evidence;
  std::set<std::string> dtypes;        // The data types of its cases; "" for none.
  std::set<std::string> disqualifies;  // The data types for which it disqualifies the entry.
  bool is_health = false;  // True if all its cases are health checks. `dtypes` leaves those out.
};

/// One target with one software stack on one device, merged from any number of results.
struct ReportEntry {
  /// The merged run, with the latest of each timing and any failure of each case. Its label is
  /// unique in the report. Of its health record, only the checks are merged.
  Run run;
  /// The runs that supply timings, the oldest first, and then the other runs of the same stack.
  std::vector<RunOfResult> sources;
  std::size_t timed_sources = 0;
  std::optional<std::int64_t> algorithms;  // How many were tried, if there was a choice.
  std::vector<ReportedFinding> findings;
  std::optional<double> price;  // Of an hour on its device, if the user gave one.

  const std::string& name() const { return run.label; }
  /// The latest result that timed this entry.
  const Result& result() const {
    return *sources[std::max<std::size_t>(timed_sources, 1) - 1].result;
  }
  bool is_simulated() const { return run.stack().simulated; }
  std::optional<double> value_of(const Metric& metric, const Measurement& timing) const {
    return metric.value({timing, run, result().runs});
  }
  /// Fills `findings`. `count` is the number of findings in the report so far, and is updated.
  void collect_findings(std::size_t& count);
  /// The first finding that disqualifies this entry for `dtype`, or null.
  const ReportedFinding* disqualifying_finding(const std::string& dtype) const;
};

/// Merges the runs into entries, which point into `results`. Earlier stacks that would spoil the
/// comparison are left out, and counted in `superseded`.
std::vector<ReportEntry> make_entries(const std::vector<Result>& results, std::size_t& superseded);

/// Names each entry after its target, with as much detail as is needed to make the names unique.
void assign_names(std::vector<ReportEntry>& entries);

/// The index of the entry with this name, label or target. Throws UsageError unless exactly one
/// matches.
std::size_t find_entry(const std::vector<ReportEntry>& entries, const std::string& word);

}  // namespace gpuvet
