#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "core/text/text_table.h"
#include "model/result/metrics.h"
#include "results/compare/comparison_text.h"
#include "results/markdown/markdown.h"
#include "results/report/health_results.h"
#include "results/report/ranking.h"
#include "results/sequences.h"
#include "results/terminal/health_tables.h"
#include "results/terminal/health_text.h"
#include "results/terminal/summary.h"
#include "results/terminal/workload_summary.h"
#include "results/workload/sentences.h"

namespace gpuvet {
namespace {

std::string paragraphs(const std::vector<std::string>& sentences) {
  return format_each("{}\n\n", transformed(sentences, escape_markdown));
}

std::string ranking_block(const Report& report, const ComparisonGroup& group) {
  TextTable table{{"Target", "Device", "Format", group.unit().first}};
  for (const ComparisonGroup::MetricMeans& metric : group.metrics) {
    table[0].emplace_back(metric.label);
  }
  append_all(table[0], {"Speed-up", "Interval"});
  for (const RankingRow& row : ranking_rows(report, group)) {
    table.push_back({report.entries[row.entry].name(), row.device, row.format,
                     row.disqualified_by != nullptr
                         ? fmt::format("disqualified by finding {}", row.disqualified_by->number)
                         : row.rate});
    append_all(table.back(), row.metrics);
    append_all(table.back(), {row.speedup, row.interval});
    table.back().resize(table[0].size());
  }
  table = without_empty_columns(std::move(table));
  const auto word_columns = std::ranges::find(table[0], group.unit().first) - table[0].begin();
  return fmt::format("### {}\n\n**{}** {}\n\n{}{}", escape_markdown(group.title()),
                     escape_markdown(ranking_headline(report, group)), ranking_basis(group),
                     markdown_table(table, word_columns),
                     paragraphs(unequal_settings(report, group)));
}

std::string entries_block(const Report& report) {
  TextTable table{{"Target", "Device", "Stack", "Settings", "Conformance"}};
  for (const ReportEntry& entry : report.entries) {
    table.push_back({entry.name(), describe_device(entry.run.device_stack),
                     describe_software(entry.run.stack()), describe_settings(entry),
                     entry.run.cases.empty() ? "not run" : describe_counts(entry.run.cases)});
  }
  if (table.size() > 1 && is_health_only(report)) {
    std::ranges::for_each(table, [](auto& row) { row.pop_back(); });
    return "### What was tested\n\n" + markdown_table(table, 4);
  }
  return table.size() > 1 ? "### What was compared\n\n" + markdown_table(table, 5) : "";
}

std::string health_block(const Result& result) {
  const std::vector<TestedCard> cards = tested_cards(result);
  const HealthTable table = tabulate_cards(result, cards);
  const std::string remarks =
      format_each("- {}\n", transformed(health_remarks(cards), escape_markdown));
  return fmt::format("### {}\n\n{}{}\n\n{}{}{}", escape_markdown(health_title(result, cards)),
                     escape_markdown(describe_origin(result)),
                     table.caption.empty() ? "" : ' ' + table.caption + '.',
                     markdown_table(table.rows, 2), remarks, remarks.empty() ? "" : "\n");
}

std::string shapes_block(const Report& report, const ComparisonGroup& group) {
  const TextTable table = tabulate_shapes(report, group);
  return group.rows.empty()
             ? ""
             : details_block("Each shape: " + group.title(), markdown_table(table, 1));
}

std::vector<std::string> workload_blocks(const Report& report) {
  std::vector<std::string> blocks{
      format_each("**{}**\n\n", transformed(describe_total_changes(report), escape_markdown))};
  for (const ReportedWorkload& workload : report.workloads) {
    blocks.push_back(fmt::format("### Workload {}\n\n",
                                 escape_markdown(workload_title(workload.result->settings))));
    for (const TotalRanking& ranking : workload.rankings) {
      const TextTable table = tabulate_ranking(report, ranking);
      blocks.push_back(fmt::format("**{}**\n\n{}{}{}",
                                   escape_markdown(ranking_headline(report, ranking)),
                                   table.empty() ? "" : markdown_table(table, table[0].size()),
                                   paragraphs(unequal_settings(report, ranking)),
                                   markdown_list(describe_gaps(report, ranking))));
    }
    blocks.push_back(markdown_list(workload.remarks));
  }
  return blocks;
}

std::vector<std::string> workload_row_blocks(const Report& report) {
  constexpr std::size_t rows_shown = 20;
  constexpr std::size_t number_columns = 3;
  std::vector<std::string> blocks;
  for (const ReportedWorkload& workload : report.workloads) {
    for (const TotalRanking& ranking : workload.rankings) {
      for (const EntryTotal& one : ranking) {
        const TextTable table = tabulate_total(one.total, rows_shown);
        blocks.push_back(
            details_block("Where the time goes: " +
                              total_title(display_name(report.entries[one.entry]), one.total),
                          markdown_table(table, table[0].size() - number_columns)));
      }
    }
  }
  return blocks;
}

/// The totals and the rankings.
std::vector<std::string> comparison_blocks(const Report& report) {
  std::vector<std::string> blocks = workload_blocks(report);
  for (const ComparisonGroup& group : report.groups) {
    blocks.push_back(ranking_block(report, group));
  }
  blocks.push_back(markdown_list(ranking_footnotes(report)));
  return blocks;
}

/// The rest of the report, the most important first.
std::vector<std::string> supporting_blocks(const Report& report) {
  std::vector<std::string> blocks;
  std::vector<std::string> omissions = omissions_of(report);
  for (const UnusableTarget& unusable : report.unusable) {
    omissions.push_back(summarise(to_string(unusable.target), unusable.diagnostic));
  }
  if (!omissions.empty()) {
    blocks.push_back("### Left out\n\n" + markdown_list(omissions));
  }
  // The findings outrank the health of further results, of which there may be many.
  const auto [with_health, health_note] = results_with_health(report);
  if (!with_health.empty()) {
    blocks.push_back(health_block(*with_health.front()));
  }
  blocks.push_back(entries_block(report));
  if (report.comparison) {
    blocks.push_back(
        details_block("Against the baselines", code_block(describe(*report.comparison))));
  }
  for (const ReportEntry& entry : report.entries) {
    for (const ReportedFinding& finding : entry.findings) {
      blocks.push_back(details_block(
          fmt::format("Finding {}, {}: {}", finding.number, display_name(entry), finding.headline),
          code_block(finding.evidence)));
    }
  }
  for (std::size_t i = 1; i < with_health.size(); ++i) {
    blocks.push_back(health_block(*with_health[i]));
  }
  blocks.push_back(health_note.empty() ? "" : health_note + "\n\n");
  append_all(blocks, workload_row_blocks(report));
  for (const ComparisonGroup& group : report.groups) {
    blocks.push_back(shapes_block(report, group));
  }
  return blocks;
}

/// Escapes a text that is always printed, and so must leave room for the rest.
std::string escape_short(std::string text) {
  constexpr std::size_t max_bytes = 2000;
  if (text.size() > max_bytes) {
    text = text.substr(0, std::min(text.rfind(' ', max_bytes), max_bytes)) + " ...";
  }
  return escape_markdown(text);
}

std::string opening_block(const Report& report, const std::string& verdict) {
  if (report.leads_with_rankings()) {
    return fmt::format("## {}\n\n{}", escape_short(report.heading()),
                       report.is_simulated() ? fmt::format("> **{}**\n\n", simulated_warning) : "");
  }
  return report.title.empty()
             ? fmt::format("## gpuvet: {}\n\n", verdict)
             : fmt::format("## {}\n\n### gpuvet: {}\n\n", escape_short(report.title), verdict);
}

}  // namespace

std::string markdown_report(const Report& report) {
  const std::string verdict = escape_short(describe(report.verdict, report.is_simulated()));
  const std::string late_verdict =
      report.leads_with_rankings() ? fmt::format("### Verdict\n\n{}\n\n", verdict) : "";
  std::string text = opening_block(report, verdict);
  std::size_t dropped = 0;
  const auto add = [&](const std::vector<std::string>& blocks, std::size_t limit) {
    for (const std::string& block : blocks) {
      if (text.size() + block.size() <= limit) {
        text += block;
      } else {
        ++dropped;
      }
    }
  };
  add(comparison_blocks(report), max_comment_bytes - late_verdict.size());
  text += late_verdict;
  add(supporting_blocks(report), max_comment_bytes);
  if (dropped > 0) {
    text += fmt::format("The HTML report has {} that did not fit in this comment.\n",
                        count_of(dropped, "more part"));
  }
  return text;
}

}  // namespace gpuvet
