#include "results/report/html/html_parts.h"
#include "results/sequences.h"
#include "results/terminal/workload_summary.h"
#include "results/workload/sentences.h"

namespace gpuvet {
namespace {

std::string html_list(const std::vector<std::string>& lines) {
  return element("ul", "dim", format_each("<li>{}\n", transformed(lines, escape_markup)));
}

std::string total_ranking_html(const Report& report, const TotalRanking& ranking) {
  constexpr std::size_t rows_shown = 100;
  std::string body = html("<p><b>{}</b></p>\n", ranking_headline(report, ranking)) +
                     html_table(tabulate_ranking(report, ranking), "totals") +
                     caveats_html(unequal_settings(report, ranking)) +
                     html_list(describe_gaps(report, ranking));
  for (const EntryTotal& one : ranking) {
    body += html_details(
        "Where the time goes: " + total_title(display_name(report.entries[one.entry]), one.total),
        html_table(tabulate_total(one.total, rows_shown), "rows"));
  }
  return body;
}

}  // namespace

std::string workload_section(const Report& report) {
  std::string page =
      format_each("<p><b>{}</b></p>\n", transformed(describe_total_changes(report), escape_markup));
  for (const ReportedWorkload& workload : report.workloads) {
    page += html("<section><h3>Workload {}</h3>\n", workload_title(workload.result->settings));
    for (const TotalRanking& ranking : workload.rankings) {
      page += total_ranking_html(report, ranking);
    }
    page += html_list(workload.remarks) + "</section>\n";
  }
  return page;
}

}  // namespace gpuvet
