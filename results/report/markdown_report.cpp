#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "core/text/text.h"
#include "core/text/text_table.h"
#include "results/compare/comparison_text.h"
#include "results/report/standings.h"
#include "results/terminal/summary.h"

namespace gpuvet {
namespace {

/// GitHub refuses a comment of over 65,536 characters.
constexpr std::size_t most_comment_bytes = 60'000;

/// Text that stays text on one line, and in a table. It also mentions nobody, and links to nothing.
std::string plain(std::string_view text) {
  constexpr std::string_view invisible = "&#8203;";
  const std::string clean = printable(text);
  std::string escaped;
  for (std::size_t i = 0; i < clean.size(); ++i) {
    const char c = clean[i];
    const bool is_joined = i + 1 < clean.size() && clean[i + 1] != ' ';
    if (std::string_view("\\`*_[]<>|~&$#").find(c) != std::string_view::npos ||
        (i == 0 && std::ispunct(static_cast<unsigned char>(c)) != 0)) {
      escaped += '\\';
    }
    escaped += c == '\n' || c == '\t' ? ' ' : c;
    if ((is_joined &&
         (c == '@' || c == '#' ||
          (c == ':' && std::isdigit(static_cast<unsigned char>(clean[i + 1])) == 0))) ||
        escaped.ends_with("www")) {
      escaped += invisible;
    }
  }
  return escaped;
}

std::string fenced(const std::string& text) {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) {
    fence += fence;
  }
  return fmt::format("{0}text\n{1}\n{0}\n\n", fence, trim(printable(text)));
}

/// The first `left` columns are words, and the rest figures.
std::string markdown_table(const TextTable& table, std::size_t left) {
  std::string text;
  for (const std::vector<std::string>& row : table) {
    for (const std::string& cell : row) {
      text += fmt::format("| {} ", plain(cell));
    }
    text += "|\n";
    if (&row == table.data()) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        text += i < left ? "| --- " : "| ---: ";
      }
      text += "|\n";
    }
  }
  return text + '\n';
}

std::string ranking_block(const Report& report, const ComparisonGroup& contest) {
  TextTable table{{"Target", "Device", contest.unit().first, "Speed-up", "Interval", "pJ/FLOP"}};
  for (const Standing& standing : standings_of(report, contest)) {
    table.push_back(
        {report.lineup.contenders[standing.contender].name(), standing.device,
         standing.disqualified_by != nullptr
             ? fmt::format("disqualified by finding {}", standing.disqualified_by->number)
             : standing.rate,
         standing.speedup, standing.interval, standing.energy});
  }
  const bool has_devices =
      std::any_of(table.begin() + 1, table.end(), [](const auto& row) { return !row[1].empty(); });
  return fmt::format("### {}\n\n**{}** {}\n\n{}", plain(contest.title()),
                     plain(conclusion_of(report, contest)), basis_of(contest),
                     markdown_table(without_empty_columns(table), has_devices ? 2 : 1));
}

std::string lineup_block(const Report& report) {
  TextTable table{{"Target", "Device", "Stack", "Settings", "Conformance"}};
  for (const ReportEntry& contender : report.lineup.contenders) {
    const Stack& stack = contender.run.device_stack.stack;
    table.push_back(
        {contender.name(), describe_device(contender.run.device_stack),
         describe_versions(stack) +
             (stack.kernel_driver.empty() ? "" : ", kernel driver " + stack.kernel_driver),
         describe_settings(contender),
         contender.run.cases.empty() ? "not run" : describe_counts(contender.run.cases)});
  }
  return table.size() > 1 ? "### What was compared\n\n" + markdown_table(table, 5) : "";
}

std::string folded_block(const std::string& summary, const std::string& body) {
  // The summary is a line of its own, so that it is Markdown and not HTML.
  return fmt::format("<details><summary>\n\n{}\n\n</summary>\n\n{}</details>\n\n", plain(summary),
                     body);
}

std::string shapes_block(const Report& report, const ComparisonGroup& contest) {
  const auto [unit, scale] = contest.unit();
  TextTable table{{unit}};
  for (std::size_t i = 0; i < contest.entrants.size(); ++i) {
    table[0].push_back(report.contender(contest, i).name());
  }
  for (const ComparisonGroup::Row& row : contest.rows) {
    table.push_back({row.shape});
    for (const auto& timing : row.timings) {
      table.back().push_back(timing ? format_rate(timing->rate.median / scale) : "–");
    }
  }
  return contest.rows.empty()
             ? ""
             : folded_block("Each shape: " + contest.title(), markdown_table(table, 1));
}

/// The weightiest first.
std::vector<std::string> blocks_of(const Report& report) {
  std::vector<std::string> blocks;
  blocks.reserve(report.contests.size());
  for (const ComparisonGroup& contest : report.contests) {
    blocks.push_back(ranking_block(report, contest));
  }
  std::string omissions;
  for (const std::string& sentence : omissions_of(report)) {
    omissions += fmt::format("- {}\n", plain(sentence));
  }
  for (const UnusableTarget& unusable : report.unusable) {
    omissions +=
        fmt::format("- {}\n", plain(summarise(to_string(unusable.target), unusable.problem)));
  }
  blocks.push_back(omissions.empty() ? "" : "### Left out\n\n" + omissions + '\n');
  blocks.push_back(lineup_block(report));
  if (report.comparison) {
    blocks.push_back(folded_block("Against the baselines", fenced(describe(*report.comparison))));
  }
  for (const ReportEntry& contender : report.lineup.contenders) {
    for (const ReportedFinding& finding : contender.findings) {
      blocks.push_back(folded_block(fmt::format("Finding {}, {}: {}", finding.number,
                                                marked_name(contender), finding.headline),
                                    fenced(finding.evidence)));
    }
  }
  for (const ComparisonGroup& contest : report.contests) {
    blocks.push_back(shapes_block(report, contest));
  }
  return blocks;
}

}  // namespace

std::string markdown_report(const Report& report) {
  constexpr std::size_t longest_verdict = 2000;
  std::string verdict = describe(report.verdict, report.is_simulated());
  if (verdict.size() > longest_verdict) {
    verdict = verdict.substr(0, verdict.rfind(' ', longest_verdict)) + " ...";
  }
  std::string text = fmt::format("## gpuvet: {}\n\n", plain(verdict));
  std::size_t dropped = 0;
  for (const std::string& block : blocks_of(report)) {
    if (text.size() + block.size() <= most_comment_bytes) {
      text += block;
    } else {
      ++dropped;
    }
  }
  if (dropped > 0) {
    text += fmt::format("The HTML report has {}, for which a comment is too short.\n",
                        count_of(dropped, "more part"));
  }
  return text;
}

}  // namespace gpuvet
