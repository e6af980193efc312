#pragma once

#include <set>

#include "model/result/metrics.h"

namespace gpuvet {

struct ReportedFinding {
  std::size_t number = 0;  // From 1, over the whole report.
  std::string headline;
  std::string evidence;
  std::set<std::string> dtypes;        // Of its cases; an empty name for those that have none.
  std::set<std::string> disqualifies;  // Some of those.
};

/// One target with one stack on one device, from however many results.
struct ReportEntry {
  /// The runs as one, with the latest of each timing, and any failure of each case. Its label is
  /// unique in the report.
  Run run;
  /// First those that give it timings, the oldest first; then the others of its stack.
  std::vector<RunOfResult> sources;
  std::size_t timed_sources = 0;
  std::optional<std::int64_t> algorithms;  // How many were tried, if there was a choice.
  std::vector<ReportedFinding> findings;

  const std::string& name() const { return run.label; }
  /// The latest that timed it.
  const Result& result() const {
    return *sources[std::max<std::size_t>(timed_sources, 1) - 1].result;
  }
  bool is_simulated() const { return run.device_stack.stack.simulated; }
  std::optional<double> value_of(const Metric& metric, const Measurement& timing) const {
    return metric.value({timing, run, result().runs});
  }
  /// Numbers them on from `count`.
  void collect_findings(std::size_t& count);
  /// Null if none does.
  const ReportedFinding* disqualifying_finding(const std::string& dtype) const;
};

/// Merges the runs into entries, which point into `results`. Earlier stacks that would spoil the
/// comparison are left out, and counted in `superseded`.
std::vector<ReportEntry> make_entries(const std::vector<Result>& results, std::size_t& superseded);

/// Each gets its target's name, and as much more as tells it from its namesakes.
void assign_names(std::vector<ReportEntry>& entries);

/// By a contender's name, its label in a result, or its target. Throws UsageError unless that is
/// just one.
std::size_t find_entry(const std::vector<ReportEntry>& entries, const std::string& word);

}  // namespace gpuvet
