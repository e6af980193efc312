#include "results/compare/comparison_text.h"

#include <set>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/sequences.h"
#include "results/terminal/workload_summary.h"
#include "results/workload/labels.h"

namespace gpuvet {
namespace {

/// A table for each of a workload's totals, and then a line for each other timing.
std::string describe_timings(const RunComparison& run) {
  std::string text;
  std::set<std::string> totalled;
  for (const TotalChange& total : run.totals) {
    text += describe_changed_rows(total, run.speeds);
    const std::vector<std::string> ids = total.timing_ids();
    totalled.insert(ids.begin(), ids.end());
  }
  std::vector<SpeedChange> others = run.speeds;
  std::erase_if(others, [&](const SpeedChange& speed) { return totalled.contains(speed.id); });
  return text + describe_speeds(others);
}

std::string describe_library(const LibraryComparison& parts) {
  const auto& [live, remainder] = parts;
  const bool by_library = std::ranges::any_of(live.totals_and_speeds(), &SpeedChange::is_step);
  const bool by_driver = std::ranges::any_of(remainder, &SpeedChange::is_step);
  std::vector<SpeedChange> steps;
  std::ranges::copy_if(remainder, std::back_inserter(steps), &SpeedChange::is_step);
  return fmt::format("{}, timed in turns with its baseline's library, {}\n", live.label,
                     live.against) +
         describe_cases("newly failing", live.newly_failing) + describe_timings(live) +
         (by_driver ? "  the remaining change, after removing the library's part:\n" : "") +
         describe_speeds(steps) +
         (by_library && by_driver
              ? "  both the library and the driver or hardware made a difference\n"
          : by_library
              ? "  the library made a difference; none is shown for the driver or hardware\n"
          : by_driver
              ? "  the driver or hardware made a difference; none is shown for the library\n"
              : "  no difference is shown for the library, the driver or the hardware\n");
}

}  // namespace

std::string format_ratio(const RatioEstimate& estimate) {
  if (!estimate.interval) {
    return fmt::format("{:.2f} (one round)", estimate.ratio);
  }
  return fmt::format("{:.2f} ({:.2f} to {:.2f})", estimate.ratio, estimate.interval->low,
                     estimate.interval->high);
}

std::pair<std::string, std::string> format_times(const SpeedChange& speed) {
  if (!speed.times) {
    return {};
  }
  const auto [before, after] = *speed.times;
  const double scale = std::min(before, after);
  return {format_time(before, scale), format_time(after, scale)};
}

std::string describe_times(const SpeedChange& speed) {
  const auto [before, after] = format_times(speed);
  return speed.times ? fmt::format("{} -> {}", before, after) : "";
}

std::string describe_cases(std::string_view heading, std::vector<CaseResult> cases) {
  const std::size_t hidden = keep_first(cases, 5);
  std::string text;
  for (const CaseResult& check : cases) {
    text += fmt::format("  {}: {}{}{}\n", heading, short_id(check.id),
                        check.message.empty() ? "" : ": ", first_line(check.message));
  }
  return text + (hidden > 0 ? fmt::format("  {}: {} more\n", heading, hidden) : "");
}

std::string describe_verdict(const SpeedChange& speed) {
  std::string text(name_of(speed.verdict));
  if (speed.inconclusive_reason != InconclusiveReason::none) {
    text += fmt::format(": {}", name_of(speed.inconclusive_reason));
  } else if (speed.verdict == SpeedVerdict::inconclusive && speed.upper_bound) {
    text += fmt::format(": at most x {:.2f}", *speed.upper_bound);
  }
  return text + (speed.newly_throttled ? " (newly throttled)" : "");
}

std::string describe_speeds(const std::vector<SpeedChange>& speeds) {
  constexpr std::size_t widest_aligned = 60;
  std::size_t width = 0;
  for (const SpeedChange& speed : speeds) {
    width = std::max(width, std::min(short_id(speed.id).size(), widest_aligned));
  }
  std::string text;
  for (const SpeedChange& speed : speeds) {
    const auto [before, after] = format_times(speed);
    text += fmt::format("  {:<{}}  {}time x {:<20} {}\n", short_id(speed.id), width,
                        speed.times ? fmt::format("{:>8} -> {:>8}  ", before, after) : "",
                        format_ratio(speed.time), describe_verdict(speed));
  }
  return text;
}

std::string describe_changes(const RunComparison& run) {
  std::string text = format_each("  changed  {}\n", run.stack_changes) +
                     format_each("  caution  {}\n", run.cautions);
  text += fmt::format("  {}{} in common: {} newly failing, {} newly passing, {} no longer run\n",
                      run.stack_changes.empty() ? "same stack; " : "",
                      count_of(run.common_cases, "case"), run.newly_failing.size(),
                      run.newly_passing.size(), run.no_longer_run.size());
  return text + describe_cases("newly failing", run.newly_failing) +
         describe_cases("no longer run", run.no_longer_run) +
         describe_cases("newly passing", run.newly_passing) + describe_timings(run);
}

std::map<std::string, std::string> row_names(const RunComparison& run) {
  std::map<std::string, std::string> names;
  for (const TotalChange& total : run.totals) {
    for (const TimedRow& row : total.after.rows) {
      names.try_emplace(timing_id_of(row.gemm), row.gemm.name);
    }
  }
  return names;
}

std::vector<std::string> describe_unpaired(const Comparison& comparison) {
  std::vector<std::string> lines;
  const auto unpaired = transformed(comparison.unpaired_runs, [](auto& run) { return run.first; });
  if (!unpaired.empty()) {
    lines.push_back(fmt::format("not compared: {} for {}",
                                comparison.store.empty() ? "the old result has no run"
                                                         : comparison.store + " has no baseline",
                                join(unpaired, ", ")));
  }
  for (const std::string& note : comparison.notes) {
    lines.push_back("not compared: " + note);
  }
  return lines;
}

std::string describe(const Comparison& comparison) {
  std::string text;
  for (const RunComparison& run : comparison.runs) {
    text +=
        fmt::format("{}{}, against {}\n{}", run.label, comparison.simulated ? " (simulated)" : "",
                    run.against, describe_changes(run));
  }
  for (const LibraryComparison& library : comparison.libraries) {
    text += describe_library(library);
  }
  return text + format_each("no longer run: {}\n", comparison.lost_runs) +
         format_each("{}\n", describe_unpaired(comparison));
}

}  // namespace gpuvet
