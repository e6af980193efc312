#include <algorithm>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/compare/comparison_text.h"
#include "results/report/html/html_parts.h"
#include "results/report/html/report_style.h"
#include "results/terminal/kernel_tables.h"
#include "results/terminal/summary.h"
#include "results/terminal/timing_table.h"

namespace gpuvet {
namespace {

std::string page_header(const Report& report) {
  const auto [oldest, newest] = std::ranges::minmax_element(
      report.results, {}, [](const Result& one) { return one.context.date; });
  std::vector<std::string> dates{format_date(oldest->context.date)};
  append_new(dates, format_date(newest->context.date));
  std::string page =
      html("<h1>gpuvet report</h1>\n<p class=\"dim\">{}, measured {} by gpuvet {}</p>\n",
           count_of(report.entries.size(), "target"), join(dates, " to "), newest->version) +
      html("<p class=\"banner {}\">{}</p>\n", report.verdict.code == ExitCode::ok ? "good" : "bad",
           describe(report.verdict, report.is_simulated()));
  if (report.is_simulated()) {
    page +=
        "<p class=\"banner warn\">What is marked simulated ran on gpuvet's own stand-in "
        "libraries, and says nothing about any real device.</p>\n";
  }
  return page;
}

std::string ranking_row_html(const Report& report, const RankingRow& standing, bool has_energy) {
  const std::string start = "\n<tr><th>" + name_cell(report, standing.entry) +
                            html("<td class=\"words\">{}", standing.device);
  if (standing.disqualified_by != nullptr) {
    return start + fmt::format(R"(<td class="words bad" colspan="{0}">disqualified by a wrong )"
                               R"(result: <a href="#finding-{1}">finding {1}</a>)",
                               has_energy ? 5 : 4, standing.disqualified_by->number);
  }
  return start +
         fmt::format(R"(<td class="bar"><div class="{}" style="width:{:.1f}%"></div>)",
                     series_style(standing.entry), 100 * standing.share_of_best) +
         html("<td>{}<td>{}<td class=\"dim\">{}", standing.rate, standing.speedup,
              standing.interval) +
         (has_energy ? html("<td>{}", standing.energy) : "");
}

std::string ranking_of(const Report& report, const ComparisonGroup& group) {
  const std::vector<RankingRow> standings = ranking_rows(report, group);
  const bool has_energy =
      std::ranges::any_of(standings, [](const RankingRow& one) { return !one.energy.empty(); });
  const bool has_speedups = group.columns.size() > 1;
  std::string rows = html("<tr><th>Target<th><th><th>{}<th>{}<th>{}", group.unit().first,
                          has_speedups ? "Speed-up" : "", has_speedups ? "Interval" : "") +
                     (has_energy ? "<th>pJ/FLOP" : "");
  for (const RankingRow& standing : standings) {
    rows += ranking_row_html(report, standing, has_energy);
  }
  return html("<section><h3>{}</h3>\n<p><b>{}</b> <span class=\"dim\">{}</span></p>\n",
              group.title(), ranking_headline(report, group), ranking_basis(group)) +
         (group.common_rows == 0 && group.disqualified.empty() ? "" : html_table("numbers", rows)) +
         "</section>\n";
}

std::string left_out(const Report& report) {
  std::string items;
  for (const std::string& sentence : omissions_of(report)) {
    items += html("<li>{}\n", sentence);
  }
  return items.empty() ? "" : "<h3>Left out</h3>\n<ul>\n" + items + "</ul>\n";
}

std::string small_print(const std::string& text) {
  return text.empty() ? "" : html("<div><small>{}</small></div>", text);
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
            stack_cell(entry.run.device_stack.stack) + html("<td>{}", describe_settings(entry));
    for (const std::string& line : describe_conditions(entry.run)) {
      rows += small_print(line);
    }
    rows += '\n';
  }
  return html_table("",
                    rows.empty() ? "" : "<tr><th>Target<th>Device<th>Stack<th>Settings\n" + rows);
}

std::string unusable_targets(const Report& report) {
  std::string body;
  for (const UnusableTarget& unusable : report.unusable) {
    const std::string name = to_string(unusable.target);
    body += html("<details{}><summary>{}</summary><pre>{}</pre></details>\n",
                 unusable.required || unusable.is_finding() ? " open" : "",
                 summarise(name, unusable.problem), explain(name, unusable.problem));
  }
  return body;
}

std::string throughput_section(const Report& report) {
  std::string body;
  for (const ComparisonGroup& group : report.groups) {
    if (!group.rows.empty()) {
      body += html("<h3>{}</h3>\n", group.title()) + throughput_plot(report, group) +
              heat_map(report, group);
    }
  }
  return body.empty()
             ? ""
             : "<p class=\"dim\">A mark is the median of several rounds, each a fresh "
               "process, and its line is that median's 90% interval. Every sample's output "
               "was checked.</p>\n" +
                   body;
}

std::string details_of(const ReportEntry& entry) {
  const Run& run = entry.run;
  std::vector<std::string> lines = remarks_on(run);
  if (!run.cases.empty()) {
    lines.insert(lines.begin(), describe_counts(run.cases));
  }
  for (const LibraryInfo& library : run.device_stack.stack.libraries) {
    lines.push_back(
        fmt::format("{}: {}", library.name, library.path.empty() ? "built in" : library.path));
  }
  for (const std::string& warning : kernel_warnings(entry.result())) {
    lines.push_back("warning: " + warning);
  }
  std::string body = html("<pre>{}</pre>\n", join(lines, "\n"));
  for (const auto& table :
       {tabulate_timings(run, entry.result().runs), tabulate_probes(run), tabulate_kernels(run)}) {
    body += html_numbers(table.value_or(TextTable{}));
  }
  return html_details(display_name(entry), body);
}

}  // namespace

std::string name_cell(const Report& report, std::size_t entry) {
  return series_icon(entry) + escape_markup(report.entries[entry].name());
}

std::string legend_of(const Report& report, const std::vector<std::size_t>& entries) {
  std::string list = "<ul class=\"legend\">";
  for (const std::size_t entry : entries) {
    list += "<li>" + name_cell(report, entry);
  }
  return list + "</ul>\n";
}

std::string html_report(const Report& report) {
  std::string summary;
  for (const ComparisonGroup& group : report.groups) {
    summary += ranking_of(report, group);
  }
  std::string details;
  for (const ReportEntry& entry : report.entries) {
    details += details_of(entry);
  }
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
  add("compared", "What was compared", what_was_compared(report));
  add("unusable", "What could not run", unusable_targets(report));
  add("conformance", "Conformance", conformance_matrix(report) + list_of_findings(report));
  add("throughput", "Throughput", throughput_section(report));
  add("roofline", "Roofline", roofline_plots(report));
  add("occupancy", "Occupancy", occupancy_plots(report));
  add("history", "History", history_plots(report));
  add("details", "Each target in full", details);
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>gpuvet report</title>\n<style>{}</style>\n{}{}{}<nav "
      "class=\"dim\">{}</nav>\n{}</html>\n",
      report_style, page_header(report), summary, left_out(report), links, sections);
}

}  // namespace gpuvet
