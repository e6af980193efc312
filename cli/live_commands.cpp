#include <algorithm>

#include <fmt/format.h>

#include "cli/change_reports.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "results/compare/comparison_text.h"
#include "results/format/result_file.h"
#include "results/sequences.h"
#include "results/terminal/summary.h"
#include "results/terminal/workload_summary.h"
#include "results/verdict/comparison_issues.h"
#include "results/verdict/ggml_coverage.h"
#include "runner/bisect.h"
#include "runner/gate.h"
#include "runner/sides.h"

namespace gpuvet::cli {
namespace {

Result survey_side(RunConfig config, std::size_t side, Progress& progress) {
  for (const Platform platform : pinnable_platforms()) {
    if (const std::string& pin = config.side_pins[side][platform]; !pin.empty()) {
      config.drivers.pins[platform] = pin;
    }
  }
  Result result = survey_one(config, config.arguments[side], progress);
  for (Run& run : result.runs) {
    run.label.insert(0, side == 0 ? "A=" : "B=");
  }
  return result;
}

Result merged(Result a, const Result& b) {
  append_all(a.settings.targets, b.settings.targets);
  append_all(a.runs, b.runs);
  append_all(a.unusable, b.unusable);
  return a;
}

std::string name_of_install(const Result& install) {
  const Run& run = install.runs.front();
  return fmt::format("{} ({})", run.label, describe_versions(run.device_stack.stack));
}

constexpr const char* bisect_title = "gpuvet bisect";

struct BisectReport {
  std::string details;
  std::vector<Issue> issues;
  std::vector<std::string> remarks;
  std::vector<ChangeSection> sections;
  std::vector<std::string> notes;
};

/// Adds a bisection to the report. The first regression fails it, as does a large one that noise
/// may hide.
void add_bisection(std::string_view topic, const Bisection& bisection,
                   const std::vector<Result>& installs, double threshold_percent,
                   BisectReport& report) {
  auto& [details, issues, remarks, sections, notes] = report;
  const std::string heading = to_upper(topic.substr(0, 1)) + std::string(topic.substr(1));
  bool got_worse = false;
  if (bisection.boundaries.empty()) {
    const char* const finding = "no change shown between the first and the last";
    details += fmt::format("\n{}: {}\n{}", topic, finding, describe_changes(bisection.ends));
    sections.push_back({fmt::format("{}: {}", heading, finding), {bisection.ends}});
    remarks.push_back(fmt::format("no change of {} shown", topic));
  }
  for (const auto& [before, after, changes] : bisection.boundaries) {
    const std::string place =
        after == before + 1
            ? "at " + name_of_install(installs[after])
            : fmt::format("gradually, from {} to {}", name_of_install(installs[before + 1]),
                          name_of_install(installs[after]));
    details += fmt::format("\n{} changed {}\n  against {}\n{}", topic, place,
                           name_of_install(installs[before]), describe_changes(changes));
    sections.push_back({fmt::format("{} changed {}", heading, place), {changes}});
    if (!is_regression(changes)) {
      remarks.push_back(fmt::format("{} got better {}", topic, place));
    } else if (!std::exchange(got_worse, true)) {
      issues.push_back({Cause::regression, fmt::format("{} first got worse {}", topic, place)});
    }
  }
  for (const auto& [before, after, changes] : bisection.unsettled) {
    if (!bisection.boundaries.empty()) {
      const std::string finding =
          fmt::format("may have changed up to {}; a larger --budget could tell",
                      name_of_install(installs[after]));
      details += fmt::format("\n{} {}\n  against {}\n{}", topic, finding,
                             name_of_install(installs[before]),
                             describe_speeds(changes.totals_and_speeds()));
      sections.push_back({fmt::format("{} {}", heading, finding), {changes}});
    }
    append_all(issues, find_issues(Comparison{.policy = {threshold_percent, Reference::overlap},
                                              .runs = {changes}}));
  }
  if (!bisection.unsettled.empty()) {
    remarks.push_back(count_of(bisection.unsettled.size(), "range") + " inconclusive");
  }
  details += format_each("  {}\n", bisection.gaps);
  append_all(notes, bisection.gaps);
  if (!bisection.coverage.empty() && !remarks.empty()) {
    remarks.back() += bisection.coverage;
  }
  if (!got_worse) {  // A row that is no longer run is already reported.
    append_all(issues, bisection.issues);
  }
}

}  // namespace

ExitCode ab(const RunConfig& config) {
  if (!config.out.empty()) {
    check_writable(config.out);
  }
  Progress progress(config);
  Result a = survey_side(config, 0, progress);
  Result b = survey_side(config, 1, progress);
  Comparison comparison{policy_of(config, Reference::result), a.simulated};
  if (!a.runs.empty() && !b.runs.empty()) {
    check_comparable({a, b});
    comparison.runs = {measure_interleaved(a, b, progress)};
  }
  progress.erase();
  const Result both = merged(a, b);
  if (!config.out.empty()) {
    write_result(config.out, both);
  }
  ChangeReport changes = new_change_report(
      config, fmt::format("gpuvet ab: {} against {}", config.arguments[1], config.arguments[0]),
      verdict_of(both, comparison.runs.empty() ? nullptr : &comparison), both.simulated);
  add_comparison(comparison, changes);
  add_new_result(both, changes);
  return conclude(
      config, write_reports(config, changes,
                            fmt::format("{}{}{}\n{}", describe_workload(b, &comparison),
                                        describe_runs(a), describe_runs(b), describe(comparison))));
}

ExitCode bisect(const RunConfig& config) {
  const std::vector<std::string>& targets = config.arguments;
  const std::vector<Waiver> waivers = load_waivers(config);
  Progress progress(config);
  std::vector<Result> installs;
  BisectReport found;
  for (std::size_t place = 0; place < targets.size(); ++place) {
    Result install = survey_step(config, targets[place], progress);
    if (!install.runs.empty()) {
      installs.push_back(std::move(install));
      continue;
    }
    progress.erase();
    if (place == 0 || place + 1 == targets.size()) {
      ChangeReport changes =
          new_change_report(config, bisect_title, verdict_of(install), install.simulated);
      add_new_result(install, changes);
      return conclude(config, write_reports(config, changes, describe_runs(install)));
    }
    found.notes.push_back(fmt::format(
        "left out {}, so it may be the cause of a change that is reported for the next install",
        targets[place]));
    found.details += describe_runs(install) + found.notes.back() + '\n';
  }
  check_comparable(installs);
  found.details += format_each("{}\n", installs.back().runs.front().notes);
  append_all(found.notes, installs.back().runs.front().notes);
  std::vector<std::pair<std::string_view, Bisection>> bisections;
  if (config.bisect_for != BisectFor::speed) {
    bisections.emplace_back("conformance", bisect_conformance(installs, waivers, progress));
  }
  if (config.bisect_for != BisectFor::conformance) {
    bisections.emplace_back("speed", bisect_speed(installs, progress));
  }
  progress.erase();
  for (const auto& [topic, bisection] : bisections) {
    add_bisection(topic, bisection, installs, config.threshold_percent, found);
  }
  ChangeReport changes = new_change_report(
      config, bisect_title,
      decide(found.issues, join(found.remarks, "; ") + describe_compared_backend(installs.back())),
      installs.front().simulated);
  changes.sections = std::move(found.sections);
  changes.notes = std::move(found.notes);
  return conclude(config, write_reports(config, changes, found.details));
}

}  // namespace gpuvet::cli
