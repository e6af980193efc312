#include "results/html_report.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "results/comparison_text.h"
#include "results/findings.h"
#include "results/kernel_tables.h"
#include "results/markup.h"
#include "results/report_style.h"
#include "results/summary.h"
#include "results/throughput_plot.h"
#include "results/timing_table.h"

namespace gpuvet {
namespace {

constexpr std::size_t failures_on_page = 20;

/// Like fmt::format, but every argument is text and stays text.
template <class... Texts>
std::string html(std::string_view pattern, const Texts&... texts) {
  return fmt::format(fmt::runtime(pattern), escape_markup(texts)...);
}

std::string section(std::string_view title, const std::string& body) {
  return body.empty() ? "" : html("<h2>{}</h2>\n", title) + body + '\n';
}

std::string table(std::string_view style, const std::string& rows) {
  return fmt::format("<div class=\"scroll\"><table class=\"{}\">\n{}</table></div>\n", style, rows);
}

/// Runs from different files may share a label.
void number_labels(std::vector<Result>& results) {
  for (std::size_t i = 0; results.size() > 1 && i < results.size(); ++i) {
    for (Run& run : results[i].runs) {
      run.label += fmt::format(" [{}]", i + 1);
    }
  }
}

std::string header(const std::vector<Result>& results, const Verdict& verdict) {
  std::string page = "<h1>gpuvet report</h1>\n<p class=\"dim\">";
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i];
    page += html("{}{}, {}, gpuvet {}, seed {}<br>",
                 results.size() > 1 ? fmt::format("[{}] ", i + 1) : "", result.context.host_name,
                 format_date(result.context.date), result.version,
                 std::to_string(result.settings.seed));
  }
  const bool simulated = std::ranges::any_of(results, &Result::simulated);
  page += html("</p>\n<p class=\"banner {}\">{}</p>\n",
               verdict.code == ExitCode::ok ? "good" : "bad", describe(verdict, simulated));
  if (simulated) {
    page +=
        "<p class=\"banner warn\">What is marked simulated ran on gpuvet's own stand-in "
        "libraries, and says nothing about any real device.</p>\n";
  }
  return page;
}

std::string stack_cell(const Stack& stack) {
  std::string cell;
  for (const LibraryInfo& library : stack.libraries) {
    cell += html("<div>{} {}</div>", library.name, library.version);
    for (const std::string& detail : {library.build, library.path}) {
      cell += detail.empty() ? "" : html("<div><small>{}</small></div>", detail);
    }
  }
  if (!stack.kernel_driver.empty()) {
    cell += html("<div>kernel driver {}</div>", stack.kernel_driver);
  }
  for (const auto& [name, value] : stack.variables) {
    cell += html("<div><small>{}={}</small></div>", name, value);
  }
  return cell;
}

std::string what_ran(const std::vector<Run>& runs) {
  std::string rows;
  for (const Run& run : runs) {
    const std::string_view style = count(run.cases, Outcome::failed) > 0   ? "bad"
                                   : count(run.cases, Outcome::passed) > 0 ? "good"
                                                                           : "dim";
    rows += html("<tr><th>{}<td>{}<td>", run.label, describe_device(run.rig)) +
            stack_cell(run.rig.stack) +
            html("<td><div class=\"{}\">{}</div>", style,
                 run.cases.empty() ? "not run" : describe_counts(run.cases));
    for (const std::string& remark : remarks_on(run)) {
      rows += html("<div><small>{}</small></div>", remark);
    }
    rows += '\n';
  }
  return rows.empty() ? "" : table("", "<tr><th>Target<th>Device<th>Stack<th>Conformance\n" + rows);
}

std::string failures(const Result& result) {
  std::string body;
  for (const Run& run : result.runs) {
    std::size_t total = 0;
    for (const Finding& finding : findings_of(run)) {
      if (++total <= failures_on_page) {
        body += html("<details{}><summary>{}: {}</summary><pre>{}</pre></details>\n",
                     total == 1 ? " open" : "", run.label, headline(finding),
                     evidence(result, run, finding));
      }
    }
    if (total > failures_on_page) {
      body += html("<p>{} has {} more, which are in the result file.</p>\n", run.label,
                   std::to_string(total - failures_on_page));
    }
  }
  return body;
}

std::string unusable_targets(const Result& result) {
  std::string body;
  for (const UnusableTarget& unusable : result.unusable) {
    const std::string name = to_string(unusable.target);
    body += html("<details{}><summary>{}</summary><pre>{}</pre></details>\n",
                 unusable.required ? " open" : "", summarise(name, unusable.problem),
                 explain(name, unusable.problem));
  }
  return body;
}

std::string throughput(const std::vector<Run>& runs) {
  std::string body;
  for (const ThroughputTable& rates : tabulate_throughput(runs)) {
    std::string rows = "<tr><th>GFLOP/s at M x N x K";
    for (const Run& run : runs) {
      rows += html("<th>{}{}", run.label, run.rig.stack.simulated ? " (simulated)" : "");
    }
    for (const auto& row : rates.rows) {
      rows += html("\n<tr><td>{}", row.shape);
      for (const auto& cell : row.cells) {
        rows += html("<td>{}", cell.text());
      }
    }
    body += html("<h3>{} GEMM</h3>\n", rates.dtype) + throughput_plot(rates, runs) +
            table("numbers", rows);
  }
  return body.empty() ? ""
                      : "<p class=\"dim\">Further right is faster. A mark is the median of several "
                        "rounds, each a fresh process, and its line runs from the slowest round to "
                        "the fastest. Every sample's output was checked.</p>\n" +
                            body;
}

std::string tables_of(const std::vector<Run>& runs, const auto& tabulate) {
  std::string body;
  for (const Run& run : runs) {
    std::string rows;
    for (const std::vector<std::string>& row : tabulate(run).value_or(TextTable{})) {
      const std::string_view pattern = rows.empty() ? "<th>{}" : "<td>{}";
      rows += "<tr>";
      for (const std::string& cell : row) {
        rows += html(pattern, cell);
      }
      rows += '\n';
    }
    body += rows.empty() ? "" : table("numbers", rows);
  }
  return body;
}

}  // namespace

std::string html_report(std::vector<Result> results, const std::optional<Comparison>& comparison,
                        const Verdict& verdict) {
  number_labels(results);
  std::vector<Run> runs;
  std::string failed;
  std::string unusable;
  std::string warnings;
  for (const Result& result : results) {
    runs.insert(runs.end(), result.runs.begin(), result.runs.end());
    failed += failures(result);
    unusable += unusable_targets(result);
    for (const std::string& warning : kernel_warnings(result)) {
      warnings += html("<pre>warning: {}</pre>\n", warning);
    }
  }
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>gpuvet report</title>\n<style>{}</style>\n{}{}{}{}{}{}{}{}{}</html>\n",
      report_style, header(results, verdict), section("Failures", failed),
      section("What ran", what_ran(runs)), section("What could not run", unusable),
      section("Throughput", throughput(runs)),
      section("Each timing",
              tables_of(runs, [&](const Run& run) { return tabulate_timings(run, runs); })),
      section("Roofs, occupancy and the driver", tables_of(runs, tabulate_probes)),
      section("gpuvet's kernels", warnings + tables_of(runs, tabulate_kernels)),
      section("Against the baselines",
              comparison ? html("<pre>{}</pre>", describe(*comparison)) : ""));
}

}  // namespace gpuvet
