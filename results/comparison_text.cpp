#include "results/comparison_text.h"

#include <fmt/format.h>

#include "core/text.h"

namespace gpuvet {

std::string format_ratio(const RatioEstimate& estimate) {
  if (!estimate.interval) {
    return fmt::format("{:.2f} (one round)", estimate.ratio);
  }
  return fmt::format("{:.2f} ({:.2f} to {:.2f})", estimate.ratio, estimate.interval->low,
                     estimate.interval->high);
}

std::string describe_cases(std::string_view heading, const std::vector<CaseResult>& cases) {
  constexpr std::size_t cases_shown = 5;
  std::string text;
  for (std::size_t i = 0; i < std::min(cases.size(), cases_shown); ++i) {
    text += fmt::format("  {}: {}{}{}\n", heading, cases[i].id,
                        cases[i].message.empty() ? "" : ": ", first_line(cases[i].message));
  }
  if (cases.size() > cases_shown) {
    text += fmt::format("  {}: {} more\n", heading, cases.size() - cases_shown);
  }
  return text;
}

std::string describe_speeds(const std::vector<SpeedChange>& speeds) {
  constexpr std::size_t widest_aligned = 60;
  std::size_t width = 0;
  for (const SpeedChange& speed : speeds) {
    width = std::max(width, std::min(speed.id.size(), widest_aligned));
  }
  std::string text;
  for (const SpeedChange& speed : speeds) {
    text +=
        fmt::format("  {:<{}}  time x {:<20} {}{}{}\n", speed.id, width, format_ratio(speed.time),
                    name_of(speed.verdict), speed.doubt.empty() ? "" : ": ", speed.doubt);
  }
  return text;
}

std::string describe_changes(const RunComparison& run) {
  std::string text;
  for (const std::string& change : run.stack_changes) {
    text += fmt::format("  changed  {}\n", change);
  }
  for (const std::string& caution : run.cautions) {
    text += fmt::format("  caution  {}\n", caution);
  }
  text += fmt::format("  {}{} in common: {} newly failing, {} newly passing, {} no longer run\n",
                      run.stack_changes.empty() ? "same stack; " : "",
                      count_of(run.common_cases, "case"), run.newly_failing.size(),
                      run.newly_passing.size(), run.no_longer_run.size());
  return text + describe_cases("newly failing", run.newly_failing) +
         describe_cases("no longer run", run.no_longer_run) +
         describe_cases("newly passing", run.newly_passing) + describe_speeds(run.speeds);
}

std::string describe(const Comparison& comparison) {
  std::string text;
  for (const RunComparison& run : comparison.runs) {
    text +=
        fmt::format("{}{}, against {}\n{}", run.label, comparison.simulated ? " (simulated)" : "",
                    run.against, describe_changes(run));
  }
  for (const std::string& line : comparison.lost_runs) {
    text += fmt::format("no longer run: {}\n", line);
  }
  for (const std::string& line : comparison.notes) {
    text += fmt::format("not compared: {}\n", line);
  }
  return text;
}

}  // namespace gpuvet
