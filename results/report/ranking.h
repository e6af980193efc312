#pragma once

// The rankings and conclusions, worded once for both Markdown and HTML.

#include "core/text/text_table.h"
#include "results/report/report.h"

namespace gpuvet {

/// The entry's name, with "(simulated)" added if that applies.
std::string display_name(const ReportEntry& entry);

/// Such as "1.32×".
std::string format_speedup(double ratio);

/// Such as "mkl is the fastest, at 1.21× the speed of openblas (1.15 to 1.27)."
std::string ranking_headline(const Report& report, const ComparisonGroup& group);

/// Such as "Geometric means of the 12 shapes that every target timed."
std::string ranking_basis(const ComparisonGroup& group);

/// Each shape's rate on each entry. Layers also get GB/s, since memory limits them at small
/// batches.
TextTable tabulate_shapes(const Report& report, const ComparisonGroup& group);

struct RankingRow {
  std::size_t entry = 0;
  std::string device;  // Empty if the entry's name includes the device.
  double share_of_best = 0;
  // Formatted figures. An unknown one is empty.
  std::string rate;
  std::string speedup;
  std::string interval;
  std::vector<std::string> metrics;  // One for each of the group's metrics.
  const ReportedFinding* disqualified_by = nullptr;
};

/// The fastest first, and the disqualified last.
std::vector<RankingRow> ranking_rows(const Report& report, const ComparisonGroup& group);

/// Such as "quick tier, seed 1, the heuristic's first algorithm".
std::string describe_settings(const ReportEntry& entry);

/// A sentence for each thing that the rankings leave out, or that makes them unfair.
std::vector<std::string> omissions_of(const Report& report);

}  // namespace gpuvet
