#pragma once

// The report's conclusions in words, the same for each format.

#include "results/report/report.h"

namespace gpuvet {

/// Its name, which says so if it is simulated.
std::string display_name(const ReportEntry& entry);

/// Such as "1.32×".
std::string format_speedup(double ratio);

/// Such as "mkl is the fastest: 1.21× openblas, which is next (1.15 to 1.27)."
std::string ranking_headline(const Report& report, const ComparisonGroup& group);

/// What the figures of a contest's summary are.
std::string ranking_basis(const ComparisonGroup& group);

struct RankingRow {
  std::size_t entry = 0;
  std::string device;  // Empty if its name says which.
  double share_of_best = 0;
  // Each is empty if it is unknown.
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

/// A sentence for each thing that the summaries leave out, or that makes them less than fair.
std::vector<std::string> omissions_of(const Report& report);

}  // namespace gpuvet
