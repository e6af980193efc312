#pragma once

// The rankings and conclusions, worded once for both Markdown and HTML.

#include "core/text/text_table.h"
#include "results/report/report.h"

namespace gpuvet {

inline constexpr std::string_view simulated_warning =
    "SIMULATED: everything with that mark ran on gpuvet's simulated libraries, and says nothing "
    "about any real device.";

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
  std::string device;     // Empty if the entry's name includes the device.
  std::string format;     // Its format of FP8, if the group has two.
  double bar_length = 0;  // From 0 to 1, on the scale that the report's rankings share.
  // Formatted figures. An unknown one is empty.
  std::string rate;
  std::string speedup;
  std::string interval;
  std::vector<std::string> metrics;  // One for each of the group's metrics.
  const ReportedFinding* disqualified_by = nullptr;
};

/// The fastest first, and the disqualified last.
std::vector<RankingRow> ranking_rows(const Report& report, const ComparisonGroup& group);

/// A sentence for each setting that affects speed and differs between the ranked entries, such as
/// "Power limits differ: 700 W for cublas; 750 W for rocblas."
std::vector<std::string> unequal_settings(const Report& report, const ComparisonGroup& group);
std::vector<std::string> unequal_settings(const Report& report, const TotalRanking& ranking);

/// What the reader needs to know about all the rankings: their columns, the formats of FP8, and
/// the prices.
std::vector<std::string> ranking_footnotes(const Report& report);

/// Such as "a, b, c, d and 3 more".
std::string abbreviated_list(std::vector<std::string> names);

/// Such as "quick tier, seed 1, the heuristic's first algorithm".
std::string describe_settings(const ReportEntry& entry);

/// A sentence for each thing that the rankings leave out, or that makes them unfair.
std::vector<std::string> omissions_of(const Report& report);

}  // namespace gpuvet
