// The commands that set installs against each other, here and now.

#include <algorithm>

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "results/compare/comparison_text.h"
#include "results/format/result_file.h"
#include "results/terminal/summary.h"
#include "results/verdict/comparison_objections.h"
#include "runner/bisect.h"

namespace gpuvet::cli {
namespace {

Result survey_install(const Invocation& invocation, const std::string& target,
                      const DriverSettings& drivers, Progress& progress) {
  TargetRequest request = invocation.targets;
  request.drivers = drivers;
  Result result = survey_one(request, target, invocation.timeout, progress);
  result.settings.seed = invocation.seed;
  return result;
}

AbRequest ab_request(const Invocation& invocation) {
  return {invocation.sweep, invocation.threshold_percent, invocation.timeout};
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

struct BisectReport {
  std::string details;
  std::vector<Objection> objections;
  std::vector<std::string> good_news;
};

/// The objections name the first change for the worse, and any large one that may be hidden.
void add_bisection(std::string_view subject, const Bisection& bisection,
                   const std::vector<Result>& installs, double threshold_percent,
                   BisectReport& report) {
  auto& [details, objections, good_news] = report;
  bool got_worse = false;
  if (bisection.boundaries.empty()) {
    details += fmt::format("\n{}: no change shown between the first and the last\n{}", subject,
                           describe_changes(bisection.ends));
    good_news.push_back(fmt::format("no change of {} shown", subject));
  }
  for (const auto& [before, after, changes] : bisection.boundaries) {
    const std::string place =
        after == before + 1
            ? "at " + name_of_install(installs[after])
            : fmt::format("by degrees, from {} up to {}", name_of_install(installs[before + 1]),
                          name_of_install(installs[after]));
    details += fmt::format("\n{} changed {}\n  against {}\n{}", subject, place,
                           name_of_install(installs[before]), describe_changes(changes));
    if (!is_for_the_worse(changes)) {
      good_news.push_back(fmt::format("{} got better {}", subject, place));
    } else if (!std::exchange(got_worse, true)) {
      objections.push_back(
          {Cause::regression, fmt::format("{} first got worse {}", subject, place)});
    }
  }
  for (const auto& [before, after, changes] : bisection.unsettled) {
    if (!bisection.boundaries.empty()) {
      details += fmt::format(
          "\n{} may have changed up to {}; a larger --budget could tell\n  against {}\n{}", subject,
          name_of_install(installs[after]), name_of_install(installs[before]),
          describe_speeds(changes.speeds));
    }
    append_all(objections,
               objections_to(Comparison{.policy = {threshold_percent, Reference::overlap},
                                        .runs = {changes}}));
  }
  if (!bisection.unsettled.empty()) {
    good_news.push_back(count_of(bisection.unsettled.size(), "range") + " inconclusive");
  }
}

}  // namespace

ExitCode ab(const Invocation& invocation) {
  if (!invocation.out.empty()) {
    check_writable(invocation.out);
  }
  Progress progress;
  const auto side = [&](std::size_t place, const char* letter) {
    Result result = survey_install(invocation, invocation.targets.targets[place],
                                   invocation.sides[place], progress);
    for (Run& run : result.runs) {
      run.label.insert(0, letter);
    }
    return result;
  };
  Result a = side(0, "A=");
  Result b = side(1, "B=");
  Comparison comparison{invocation.policy(Reference::result), a.simulated};
  if (!a.runs.empty() && !b.runs.empty()) {
    comparison.runs = {measure_in_turns(a, b, ab_request(invocation), progress)};
  }
  progress.erase();
  const Result both = merged(a, b);
  if (!invocation.out.empty()) {
    write_result(invocation.out, both);
  }
  return conclude(
      verdict_of(both, comparison.runs.empty() ? nullptr : &comparison), both.simulated,
      fmt::format("{}{}\n{}", describe_runs(a), describe_runs(b), describe(comparison)));
}

ExitCode bisect(const Invocation& invocation) {
  const std::vector<std::string>& targets = invocation.targets.targets;
  Progress progress;
  std::vector<Result> installs;
  BisectReport found;
  for (std::size_t place = 0; place < targets.size(); ++place) {
    Result install =
        survey_install(invocation, targets[place], invocation.targets.drivers, progress);
    if (!install.runs.empty()) {
      installs.push_back(std::move(install));
      continue;
    }
    progress.erase();
    if (place == 0 || place + 1 == targets.size()) {
      return conclude(verdict_of(install), install.simulated, describe_runs(install));
    }
    found.details +=
        fmt::format("{}left out, so a change that is put at the next install may be its own: {}\n",
                    describe_runs(install), targets[place]);
  }
  std::vector<std::pair<std::string_view, Bisection>> bisections;
  if (invocation.bisect_for != BisectFor::speed) {
    bisections.emplace_back("conformance", bisect_conformance(installs, invocation.conformance,
                                                              invocation.timeout, progress));
  }
  if (invocation.bisect_for != BisectFor::conformance) {
    bisections.emplace_back("speed", bisect_speed(installs, ab_request(invocation), progress));
  }
  progress.erase();
  for (const auto& [subject, bisection] : bisections) {
    add_bisection(subject, bisection, installs, invocation.threshold_percent, found);
  }
  return conclude(decide(found.objections, join(found.good_news, "; ")), installs.front().simulated,
                  found.details);
}

}  // namespace gpuvet::cli
