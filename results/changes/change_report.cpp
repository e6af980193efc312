#include "results/changes/change_report.h"

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/findings.h"
#include "results/compare/comparison_text.h"
#include "results/sequences.h"
#include "results/store/history_text.h"
#include "results/workload/sentences.h"

namespace gpuvet {
namespace {

void add_series(const History& history, ChangeReport& report) {
  report.sections.push_back({.title = history.title, .series = history});
  for (const Step& step : history.steps) {
    RunComparison changes{.label = history.title,
                          .stack_changes = step.stack_changes,
                          .newly_failing = step.newly_failing,
                          .newly_passing = step.newly_passing,
                          .speeds = concat(step.speeds, step.gradual),
                          .after = {.date = step.date, .software = step.versions}};
    if (!step.gradual.empty()) {
      changes.cautions.push_back(fmt::format(
          "{} changed gradually; the old time is that of the last step or the first run",
          count_of(step.gradual.size(), "timing")));
    }
    report.sections.push_back(
        {.title = "Step at " + describe_place(step), .runs = {changes}, .is_step = true});
  }
}

}  // namespace

ChangeReport new_change_report(const RunConfig& config, const std::string& default_title,
                               const Verdict& verdict, bool simulated) {
  return {config.title.empty() ? default_title : config.title, verdict,
          describe(verdict, simulated), simulated, config.threshold_percent};
}

void add_comparison(const Comparison& comparison, ChangeReport& report) {
  report.sections.push_back({.runs = comparison.runs});
  for (const auto& [live, remainder] : comparison.libraries) {
    report.sections.push_back(
        {fmt::format("The library's part: {}, timed in turns with {}", live.label, live.against),
         {live}});
    report.sections.push_back({"The part of the driver and the hardware: " + live.label,
                               {{.label = live.label, .speeds = remainder}}});
  }
  for (const std::string& run : comparison.lost_runs) {
    report.defects.push_back(
        {"no longer run: " + run,
         "The old side ran this target, and the new side lacks it or one of its devices."});
  }
  append_all(report.notes, describe_unpaired(comparison));
}

std::vector<Defect> defects_of(const Result& result) {
  std::vector<Defect> defects;
  for (const UnusableTarget& unusable : result.unusable) {
    if (const std::string name = to_string(unusable.target); unusable.affects_verdict()) {
      defects.push_back({name + " is unusable", explain(name, unusable.diagnostic)});
    }
  }
  for (const Run& run : result.runs) {
    for (const Finding& finding : findings_of(run)) {
      if (finding.example.outcome == Outcome::failed) {
        defects.push_back(
            {fmt::format("{}: {}", run.label, headline(finding)), evidence(result, run, finding)});
      }
    }
  }
  return defects;
}

void add_new_result(const Result& result, ChangeReport& report) {
  append_all(report.defects, defects_of(result));
  if (!result.settings.workload.empty()) {
    report.workload = workload_title(result.settings);
    append_all(report.notes, describe_uncovered(result.settings));
  }
}

ChangeReport history_report(const RunConfig& config, const Archive& archive,
                            const std::vector<History>& histories) {
  ChangeReport report{.title = config.title.empty() ? "gpuvet history" : config.title,
                      .simulated = std::ranges::any_of(archive.series, &Series::is_simulated),
                      .threshold_percent = config.threshold_percent,
                      .notes = archive.unread,
                      .card_health = archive.health.describe()};
  std::size_t steps = 0;
  std::size_t runs = 0;
  for (const History& history : histories) {
    add_series(history, report);
    steps += history.steps.size();
    runs += history.runs;
  }
  report.headline = fmt::format(
      "{} in {} of {} series{}{}", steps == 0 ? "No step shown" : count_of(steps, "step"),
      count_of(runs, "run"), histories.size(), report.simulated ? " (with simulated runs)" : "",
      archive.unread.empty() ? "" : "; " + count_of(archive.unread.size(), "file") + " left out");
  return report;
}

std::string describe_change(const SpeedChange& speed) {
  return fmt::format("{}: {}", describe_verdict(speed),
                     comma_list({describe_times(speed), "time x " + format_ratio(speed.time)}));
}

}  // namespace gpuvet
