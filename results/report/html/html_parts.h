#pragma once

// The parts of the HTML report. Each is markup, and empty if it has nothing to show.

#include "results/report/html/chart.h"
#include "results/report/html/markup.h"
#include "results/report/ranking.h"

namespace gpuvet {

/// Up to here, a row for each shape can be read.
inline constexpr std::size_t max_listed_shapes = 40;

/// With its icon.
std::string name_cell(const Report& report, std::size_t entry);
std::string legend_of(const Report& report, const std::vector<std::size_t>& entries);

std::string conformance_matrix(const Report& report);
std::string list_of_findings(const Report& report);

std::string throughput_plot(const Report& report, const ComparisonGroup& group);
std::string heat_map(const Report& report, const ComparisonGroup& group);
std::string roofline_plots(const Report& report);
std::string occupancy_plots(const Report& report);
std::string history_plots(const Report& report);

}  // namespace gpuvet
