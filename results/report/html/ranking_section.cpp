#include <algorithm>

#include "results/report/html/html_parts.h"
#include "results/sequences.h"

namespace gpuvet {
namespace {

std::string ranked_target_cell(const Report& report, const RankingRow& row) {
  return "\n<tr><th>" + name_cell(report, row.entry) +
         element("small", "", escape_markup(comma_list({row.device, row.format})));
}

std::string ranking_row_html(const Report& report, const ComparisonGroup& group,
                             const RankingRow& row) {
  const bool has_speedups = group.columns.size() > 1;
  std::string cells = ranked_target_cell(report, row);
  if (row.disqualified_by != nullptr) {
    return cells + fmt::format(R"(<td class="words bad" colspan="{0}">disqualified by a wrong )"
                               R"(result: <a href="#finding-{1}">finding {1}</a>)",
                               (has_speedups ? 3 : 2) + group.metrics.size(),
                               row.disqualified_by->number);
  }
  cells += R"(<td class="bar">)";
  if (row.bar_length > 0) {
    cells += fmt::format(R"(<div class="{}" style="width:{:.1f}%"></div>)", series_style(row.entry),
                         100 * row.bar_length);
  }
  cells += html("<td><b>{}</b>", row.rate);
  for (const std::string& figure : row.metrics) {
    cells += html("<td>{}", figure.empty() ? "–" : figure);
  }
  if (has_speedups) {
    const bool is_reference = row.entry == group.columns[group.reference].entry;
    cells += html("<td>{}<small>{}</small>", row.speedup,
                  is_reference && !row.speedup.empty() ? "reference" : row.interval);
  }
  return cells;
}

std::string ranking_section(const Report& report, const ComparisonGroup& group) {
  std::string rows = html(R"(<tr><th>Target<th class="bar"><th>{})", group.unit().first);
  for (const ComparisonGroup::MetricMeans& metric : group.metrics) {
    rows += html("<th>{}", metric.label);
  }
  rows += group.columns.size() > 1 ? "<th>Speed-up<small>interval</small>" : "";
  for (const RankingRow& row : ranking_rows(report, group)) {
    rows += ranking_row_html(report, group, row);
  }
  const bool has_table = group.common_rows > 0 || !group.disqualified.empty();
  return html("<section><h3>{}</h3>\n<p><b>{}</b> <span class=\"dim\">{}</span></p>\n",
              group.title(), ranking_headline(report, group), ranking_basis(group)) +
         html_table("numbers ranking", has_table ? rows : "") +
         caveats_html(unequal_settings(report, group)) + "</section>\n";
}

std::string describe_bar_scale(const Report& report) {
  std::array<int, 2> rankings{};  // The real ones, and the simulated.
  for (const ComparisonGroup& group : report.groups) {
    rankings[group.work.simulated ? 1 : 0] += group.common_rows > 0 ? 1 : 0;
  }
  if (rankings[0] > 0 && rankings[1] > 0) {
    return "The bars of real results share one scale, and those of simulated results another.";
  }
  return rankings[0] + rankings[1] > 1 ? "All the bars share one scale." : "";
}

}  // namespace

std::string caveats_html(const std::vector<std::string>& sentences) {
  return format_each("<p class=\"caveat\">{}</p>\n", transformed(sentences, escape_markup));
}

std::string ranking_sections(const Report& report) {
  std::string page;
  for (const ComparisonGroup& group : report.groups) {
    page += ranking_section(report, group);
  }
  std::vector<std::string> notes = ranking_footnotes(report);
  notes.insert(notes.begin(), describe_bar_scale(report));
  std::erase(notes, "");
  return page +
         element("ul", "dim footnotes", format_each("<li>{}\n", transformed(notes, escape_markup)));
}

}  // namespace gpuvet
