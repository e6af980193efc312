#pragma once

// The sections of the HTML report. Each returns markup, or "" if it has nothing to show.

#include "results/health/tested_cards.h"
#include "results/report/health_results.h"
#include "results/report/html/chart.h"
#include "results/report/html/markup.h"
#include "results/report/ranking.h"

namespace gpuvet {

/// With more shapes than this, the heat map is drawn as strips instead of a table.
inline constexpr std::size_t max_listed_shapes = 40;

/// An entry's name, with its series icon.
std::string name_cell(const Report& report, std::size_t entry);
std::string legend_of(const Report& report, const std::vector<std::size_t>& entries);

/// The totals of the workloads, with which the report leads.
std::string workload_section(const Report& report);

/// A ranking for each comparison group, and their footnotes.
std::string ranking_sections(const Report& report);
/// Sentences that qualify the ranking above them.
std::string caveats_html(const std::vector<std::string>& sentences);

std::string conformance_matrix(const Report& report);
/// The findings other than those of health checks.
std::string list_of_findings(const Report& report);

std::string health_section(const Report& report);
std::string list_of_health_findings(const Report& report);
/// Speed, clock, power and temperature over time, with a line for each of the result's cards.
std::string health_plots(const Result& result, const std::vector<TestedCard>& cards);

/// Precondition: the group has a row.
std::string throughput_plot(const Report& report, const ComparisonGroup& group);
std::string heat_map(const Report& report, const ComparisonGroup& group);
std::string roofline_plots(const Report& report);
std::string occupancy_plots(const Report& report);
std::string history_plots(const Report& report);

}  // namespace gpuvet
