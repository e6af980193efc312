#include <algorithm>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/conditions.h"
#include "results/compare/comparison_text.h"
#include "results/report/html/html_parts.h"
#include "results/report/html/report_style.h"
#include "results/sequences.h"
#include "results/terminal/summary.h"
#include "results/terminal/tables.h"

namespace gpuvet {
namespace {

std::string verdict_banner(const Report& report) {
  return html("<p id=\"verdict\" class=\"banner {}\">{}</p>\n",
              report.verdict.code == ExitCode::ok ? "good" : "bad",
              describe(report.verdict, report.is_simulated()));
}

std::string page_header(const Report& report) {
  const auto [oldest, newest] = std::ranges::minmax_element(
      report.results, {}, [](const Result& one) { return one.context.date; });
  std::vector<std::string> dates{format_date(oldest->context.date)};
  append_new(dates, format_date(newest->context.date));
  return html("<h1>{}</h1>\n<p class=\"dim\">{}, measured {} by gpuvet {}</p>\n", report.heading(),
              count_of(report.entries.size(), "target"), join(dates, " to "), newest->version) +
         (report.leads_with_rankings() ? "" : verdict_banner(report)) +
         element("p", "banner warn", report.is_simulated() ? escape_markup(simulated_warning) : "");
}

std::string omissions_section(const Report& report) {
  const std::string items =
      format_each("<li>{}\n", transformed(omissions_of(report), escape_markup));
  return with_heading("<h3>Left out</h3>\n", element("ul", "", items));
}

std::string small_print(const std::string& text) {
  return element("div", "", element("small", "", escape_markup(text)));
}

std::string stack_cell(const Stack& stack) {
  std::string cell;
  for (const LibraryInfo& library : stack.libraries) {
    cell += html("<div>{} {}</div>", library.name, library.version) + small_print(library.build);
  }
  if (!stack.kernel_driver.empty()) {
    cell += html("<div>kernel driver {}</div>", stack.kernel_driver);
  }
  for (const auto& [name, value] : stack.variables) {
    cell += small_print(fmt::format("{}={}", name, value));
  }
  return cell;
}

std::string what_was_compared(const Report& report) {
  std::string rows;
  for (std::size_t i = 0; i < report.entries.size(); ++i) {
    const ReportEntry& entry = report.entries[i];
    const Context& context = entry.result().context;
    rows += "<tr><th>" + name_cell(report, i) +
            html("<td>{}", describe_device(entry.run.device_stack)) +
            small_print(context.host_name + ", " + format_date(context.date)) + "<td>" +
            stack_cell(entry.run.stack()) + html("<td>{}", describe_settings(entry));
    rows += join(transformed(describe_conditions(entry.run), small_print), "") + '\n';
  }
  return html_table("", with_heading("<tr><th>Target<th>Device<th>Stack<th>Settings\n", rows));
}

std::string unusable_targets(const Report& report) {
  std::string body;
  for (const UnusableTarget& unusable : report.unusable) {
    const std::string name = to_string(unusable.target);
    body += html("<details{}><summary>{}</summary><pre>{}</pre></details>\n",
                 unusable.affects_verdict() ? " open" : "", summarise(name, unusable.diagnostic),
                 explain(name, unusable.diagnostic));
  }
  return body;
}

std::string throughput_section(const Report& report) {
  std::string body;
  for (const ComparisonGroup& group : report.groups) {
    if (!group.rows.empty()) {
      body += html("<h3>{}</h3>\n", group.title()) + throughput_plot(report, group) +
              (group.work.is_layer ? html_table(tabulate_shapes(report, group)) : "") +
              heat_map(report, group);
    }
  }
  return with_heading(
      html_note(
          "Each mark is the median of several rounds, and its line is that median's 90% confidence "
          "interval. Each round is a fresh process. Every sample's output was checked."),
      body);
}

std::string details_of(const ReportEntry& entry) {
  const Run& run = entry.run;
  std::vector<std::string> lines = remarks_on(run);
  if (!run.cases.empty()) {
    lines.insert(lines.begin(), describe_counts(run.cases));
  }
  for (const LibraryInfo& library : run.stack().libraries) {
    lines.push_back(
        fmt::format("{}: {}", library.name, library.path.empty() ? "built in" : library.path));
  }
  for (const std::string& warning : kernel_warnings(entry.result())) {
    lines.push_back("warning: " + warning);
  }
  const std::vector<Run>& runs = entry.result().runs;
  return html_details(display_name(entry), html("<pre>{}</pre>\n", join(lines, "\n")) +
                                               html_table(tabulate_timings(run, runs)) +
                                               html_table(tabulate_probes(run, runs)) +
                                               html_table(tabulate_kernels(run)));
}

}  // namespace

std::string name_cell(const Report& report, std::size_t entry) {
  return series_icon(entry) + escape_markup(report.entries[entry].name());
}

std::string legend_of(const Report& report, const std::vector<std::size_t>& entries) {
  const auto names = transformed(entries, [&](std::size_t i) { return name_cell(report, i); });
  return element("ul", "legend", format_each("<li>{}", names));
}

std::string html_report(const Report& report) {
  const std::string summary = workload_section(report) + ranking_sections(report) +
                              (report.leads_with_rankings() ? verdict_banner(report) : "");
  std::string links;
  std::string sections;
  const auto add = [&](const char* id, const char* title, const std::string& body) {
    if (!body.empty()) {
      links += html("<a href=\"#{}\">{}</a>\n", id, title);
      sections += html("<h2 id=\"{}\">{}</h2>\n", id, title) + body;
    }
  };
  add("baselines", "Against the baselines",
      report.comparison ? html("<pre>{}</pre>\n", describe(*report.comparison)) : "");
  const std::string health = health_section(report);
  add("health", "Health", report.leads_with_rankings() ? "" : health);
  add("compared", is_health_only(report) ? "What was tested" : "What was compared",
      what_was_compared(report));
  add("unusable", "What could not run", unusable_targets(report));
  add("conformance", "Conformance", conformance_matrix(report) + list_of_findings(report));
  add("throughput", "Throughput", throughput_section(report));
  add("roofline", "Roofline", roofline_plots(report));
  add("health", "Health", report.leads_with_rankings() ? health : "");
  add("occupancy", "Occupancy", occupancy_plots(report));
  add("history", "History", history_plots(report));
  add("details", "Details of each target", join(transformed(report.entries, details_of), ""));
  return html_page(report.heading() + (report.is_simulated() ? " (SIMULATED)" : ""), report_style,
                   fmt::format("{}{}{}<nav class=\"dim\">{}</nav>\n{}", page_header(report),
                               summary, omissions_section(report), links, sections));
}

}  // namespace gpuvet
