#pragma once

// Who is in a report.

#include <set>

#include "model/result/result.h"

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
  /// Numbers them on from `count`.
  void collect_findings(std::size_t& count);
  /// Null if none does.
  const ReportedFinding* disqualifying_finding(const std::string& dtype) const;
};

struct ReportEntries {
  std::vector<ReportEntry> entries;
  std::size_t superseded = 0;  // Earlier stacks that would spoil the comparison.
};

/// The results must outlive it.
ReportEntries line_up(const std::vector<Result>& results);

/// Such as "bf16"; empty if the case is of no one type.
std::string dtype_of_case(const std::string& id);

/// Each gets its target's name, and as much more as tells it from its namesakes.
void assign_names(std::vector<ReportEntry>& entries);

/// By a contender's name, its label in a result, or its target. Throws UsageError unless that is
/// just one.
std::size_t find_entry(const std::vector<ReportEntry>& entries, const std::string& word);

}  // namespace gpuvet
