#pragma once

// The parts of the HTML report. Each is markup, and empty if it has nothing to show.

#include "results/report/html/chart.h"
#include "results/report/html/markup.h"
#include "results/report/standings.h"

namespace gpuvet {

/// Up to here, a row for each shape can be read.
inline constexpr std::size_t most_listed_shapes = 40;

/// With its icon.
std::string name_cell(const Report& report, std::size_t contender);
std::string legend_of(const Report& report, const std::vector<std::size_t>& contenders);

std::string conformance_matrix(const Report& report);
std::string list_of_findings(const Report& report);

std::string throughput_plot(const Report& report, const ComparisonGroup& contest);
std::string heat_map(const Report& report, const ComparisonGroup& contest);
std::string roofline_plots(const Report& report);
std::string occupancy_plots(const Report& report);
std::string history_plots(const Report& report);

}  // namespace gpuvet
