#include "results/changes/page.h"

#include <utility>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/sequences.h"

namespace gpuvet::page {
namespace {

using Runs = std::vector<RunComparison>;

/// Each distinct line of the runs once. A line that only some runs have ends with their labels.
std::vector<std::string> shared_lines(const Runs& runs, const auto& lines_of) {
  return transformed(labels_by_value(runs, lines_of), [&](const auto& entry) {
    const auto& [line, labels] = entry;
    return labels.size() == runs.size() ? line : fmt::format("{} ({})", line, join(labels, ", "));
  });
}

Blocks list_block(std::vector<std::string> items) {
  return items.empty() ? Blocks() : Blocks{List{std::move(items)}};
}

Blocks titled(int level, const std::string& title, const Blocks& body) {
  return body.empty() ? body : concat(Blocks{Heading{level, title}}, body);
}

/// The steps of a history, and ratios derived from other ratios, were not measured side by side.
bool has_two_sides(const RunComparison& run) {
  return !run.before.date.empty();
}

Blocks stack_blocks(const Runs& runs) {
  const std::vector<std::string> changes = shared_lines(runs, &RunComparison::stack_changes);
  const auto records_both_stacks = [](const RunComparison& run) {
    return !run.before.software.empty() && !run.after.software.empty();
  };
  if (changes.empty() && std::ranges::any_of(runs, records_both_stacks)) {
    return {Paragraph{"Both sides recorded the same drivers, libraries and variables."}};
  }
  return list_block(changes);
}

Blocks check_blocks(const Runs& runs) {
  std::size_t common = 0;
  for (const RunComparison& run : runs) {
    common += run.common_cases;
  }
  Blocks tables = check_tables(runs);
  if (tables.empty() && common > 0) {
    return {Paragraph{
        fmt::format("None. The two sides have {} in common.", count_of(common, "check"))}};
  }
  return tables;
}

Blocks defect_blocks(const std::vector<Defect>& defects) {
  constexpr std::size_t defects_shown = 3;
  Blocks blocks;
  Table others{{{"Failure", "Message"}}, 2};
  for (const Defect& defect : defects) {
    if (blocks.size() < 2 * defects_shown) {
      append_all(blocks, {Paragraph{defect.headline}, Preformatted{defect.evidence}});
    } else {
      others.cells.push_back({defect.headline, std::string(first_line(defect.evidence))});
    }
  }
  if (defects.size() > defects_shown) {
    others.folded_under = count_of(defects.size() - defects_shown, "more failure");
    blocks.emplace_back(std::move(others));
  }
  return blocks;
}

Blocks section_blocks(const ChangeSection& section, const ChangeReport& report,
                      const Blocks& failures) {
  const Runs& runs = section.runs;
  const int level = section.title.empty() ? 2 : section.is_step ? 4 : 3;
  const Blocks body = concat(
      section.series          ? version_tables(*section.series)
      : section.title.empty() ? overview_table(runs)
                              : Blocks(),
      titled(level, "Machine", machine_table(runs)),
      titled(level, "What changed in the stack", stack_blocks(runs)),
      titled(level, "Cautions", list_block(shared_lines(runs, &RunComparison::cautions))),
      titled(level,
             "The workload's total" + (report.workload.empty() ? "" : " (" + report.workload + ")"),
             total_tables(runs)),
      titled(level, "Checks that changed", check_blocks(runs)), failures,
      titled(level, "Timings", timing_tables(runs, report.threshold_percent)));
  return section.title.empty() ? body : titled(level - 1, section.title, body);
}

std::vector<std::string> conditions_of_both_sides(const RunComparison& run) {
  std::vector<std::string> lines;
  const auto add = [&](const ComparedSide& side, const ComparedSide& other, const char* prefix) {
    for (const std::string& line : side.conditions) {
      const bool is_shared = std::ranges::count(other.conditions, line) > 0;
      append_new(lines, (is_shared ? "Both sides, " : prefix) + line);
    }
  };
  add(run.before, run.after, "Old side, ");
  add(run.after, run.before, "New side, ");
  return lines;
}

Blocks method_blocks(const ChangeReport& report) {
  Runs timed;
  for (const ChangeSection& section : report.sections) {
    std::ranges::copy_if(section.runs, std::back_inserter(timed),
                         [](const RunComparison& run) { return !run.speeds.empty(); });
  }
  const bool has_series = std::ranges::any_of(
      report.sections, [](const ChangeSection& section) { return section.series.has_value(); });
  if (timed.empty() && !has_series) {
    return {};
  }
  std::vector<std::string> lines{
      "A time is that of one call: the geometric mean of the rounds' medians, trimmed if there are "
      "ten rounds or more. A ratio is the new time over the old, so above 1 is slower.",
      fmt::format("A timing has regressed or improved only if its whole interval shows a change of "
                  "over {:g}%, and is unchanged only if the interval rules that out. The chance "
                  "that any interval of one comparison misses the true ratio is at most {:g}%.",
                  report.threshold_percent, 100 * overall_error_rate)};
  if (std::ranges::any_of(timed, [](const RunComparison& run) {
        return std::ranges::any_of(run.totals_and_speeds(), &SpeedChange::needs_more_rounds);
      })) {
    lines.push_back(fmt::format(
        "\"At most\" is a {:g}% upper bound for that timing alone. It differs from the top of the "
        "interval, which must hold for all the timings at once.",
        100 * (1 - upper_bound_error_rate / 2)));
  }
  if (std::ranges::any_of(timed, &RunComparison::is_interleaved)) {
    lines.emplace_back(
        "Where the two sides were timed in turns, the ratio comes from neighbouring samples, so "
        "that drift cancels. It can then differ from the quotient of the two times.");
  }
  if (has_series) {
    lines.emplace_back(
        "A version's time is the geometric mean of its runs. Its ratios are geometric means over "
        "the timings that both versions have. They have no interval: only a step is a clear "
        "change.");
  }
  std::erase_if(timed, [](const RunComparison& run) { return !has_two_sides(run); });
  return list_block(concat(lines, shared_lines(timed, conditions_of_both_sides)));
}

}  // namespace

Blocks blocks_of(const ChangeReport& report) {
  // The failures go before the main section's timings, which can be long.
  Blocks failures = titled(2, "Failures", defect_blocks(report.defects));
  Blocks blocks;
  for (const ChangeSection& section : report.sections) {
    append_all(blocks,
               section_blocks(section, report,
                              section.title.empty() ? std::exchange(failures, {}) : Blocks()));
  }
  const Blocks health =
      report.card_health.empty() ? Blocks() : Blocks{Preformatted{report.card_health}};
  return concat(blocks, failures, titled(2, "Health of the cards", health),
                titled(2, "Left out", list_block(report.notes)),
                titled(2, "Method", method_blocks(report)));
}

}  // namespace gpuvet::page
