#include "results/store/history_text.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/compare/comparison_text.h"
#include "results/sequences.h"
#include "results/terminal/summary.h"

namespace gpuvet {
namespace {

std::string describe_largest(std::vector<SpeedChange> speeds) {
  constexpr std::size_t speeds_shown = 12;
  std::ranges::stable_sort(speeds, std::greater{}, [](const SpeedChange& speed) {
    return std::pair(speed.has_regressed(), std::abs(std::log(speed.time.ratio)));
  });
  const std::size_t hidden = keep_first(speeds, speeds_shown);
  return describe_speeds(speeds) +
         (hidden > 0 ? fmt::format("  and {}\n", count_of(hidden, "more timing")) : "");
}

std::string describe_step(const Step& step) {
  std::string text = fmt::format("\nstep at {}\n", describe_place(step));
  text += format_each("  changed  {}\n", step.stack_changes) +
          describe_cases("newly failing", step.newly_failing) +
          describe_cases("newly passing", step.newly_passing) + describe_largest(step.speeds);
  if (!step.gradual.empty()) {
    text += "  gradual changes, since the last step or the first run:\n" +
            describe_largest(step.gradual);
  }
  return text;
}

}  // namespace

std::string describe_place(const Step& step) {
  return fmt::format(
      "{}, {} {}", step.versions,
      step.stack_changes.empty() ? "with no change in the stack, on" : "first run on",
      format_date(step.date));
}

std::string describe(const History& history) {
  const std::vector<Version>& versions = history.versions;
  std::string text = fmt::format(
      "{}: {} in {} of {}\n  from  {}\n", history.title,
      history.steps.empty() ? "no step shown" : count_of(history.steps.size(), "step"),
      count_of(history.runs, "run"), count_of(versions.size(), "stack"), versions.front().software);
  if (versions.size() > 1) {
    text += fmt::format("  to    {}\n", versions.back().software);
  }
  for (const Step& step : history.steps) {
    text += describe_step(step);
  }
  return text;
}

}  // namespace gpuvet
