// The commands that set installs against each other, here and now.

#include <algorithm>

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "core/lists.h"
#include "core/text.h"
#include "results/comparison_text.h"
#include "results/result_file.h"
#include "results/summary.h"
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
  return fmt::format("{} ({})", run.label, describe_versions(run.rig.stack));
}

/// Prints what it found. The verdict names the first change for the worse.
Verdict report_bisection(std::string_view subject, const Bisection& bisection,
                         const std::vector<Result>& installs) {
  std::vector<std::string> good_news;
  std::optional<Verdict> bad_news;
  if (bisection.boundaries.empty()) {
    print(fmt::format("\n{}: no change shown between the first and the last\n{}", subject,
                      describe_changes(bisection.ends)));
  }
  for (const auto& [before, after, changes] : bisection.boundaries) {
    const std::string place =
        after == before + 1
            ? "at " + name_of_install(installs[after])
            : fmt::format("by degrees, from {} up to {}", name_of_install(installs[before + 1]),
                          name_of_install(installs[after]));
    print(fmt::format("\n{} changed {}\n  against {}\n{}", subject, place,
                      name_of_install(installs[before]), describe_changes(changes)));
    if (!is_for_the_worse(changes)) {
      good_news.push_back(fmt::format("{} got better {}", subject, place));
    } else if (!bad_news) {
      bad_news = {ExitCode::finding, fmt::format("{} first got worse {}", subject, place)};
    }
  }
  Verdict verdict = bad_news.value_or(
      Verdict{ExitCode::ok, good_news.empty() ? fmt::format("no change of {} shown", subject)
                                              : join(good_news, "; ")});
  for (const auto& [before, after, changes] : bisection.unsettled) {
    if (!bisection.boundaries.empty()) {
      print(fmt::format(
          "\n{} may have changed up to {}; a larger --budget could tell\n  against {}\n{}", subject,
          name_of_install(installs[after]), name_of_install(installs[before]),
          describe_speeds(changes.speeds)));
    }
  }
  if (!bisection.unsettled.empty()) {
    verdict.reason +=
        fmt::format("; {} inconclusive", count_of(bisection.unsettled.size(), "range"));
  }
  return verdict;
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
  Comparison comparison{invocation.threshold_percent, a.simulated};
  if (!a.runs.empty() && !b.runs.empty()) {
    comparison.runs = {measure_in_turns(a, b, ab_request(invocation), progress)};
  }
  progress.erase();
  const Result both = merged(a, b);
  if (!invocation.out.empty()) {
    write_result(invocation.out, both);
  }
  print(fmt::format("{}{}\n{}", describe_runs(a), describe_runs(b), describe(comparison)));
  Verdict verdict = verdict_of(both);
  if (verdict.code != ExitCode::unavailable) {
    const Verdict of_times = verdict_of(comparison, invocation.strictness());
    verdict = verdict.code == ExitCode::ok ? of_times : combine(of_times, verdict);
  }
  if (verdict.code == ExitCode::ok && comparison.runs.front().speeds.empty()) {
    verdict = {ExitCode::unavailable, "no timing could be compared"};
  }
  return conclude(verdict, both.simulated);
}

ExitCode bisect(const Invocation& invocation) {
  const std::vector<std::string>& targets = invocation.targets.targets;
  Progress progress;
  std::vector<Result> installs;
  for (std::size_t place = 0; place < targets.size(); ++place) {
    Result install =
        survey_install(invocation, targets[place], invocation.targets.drivers, progress);
    if (!install.runs.empty()) {
      installs.push_back(std::move(install));
      continue;
    }
    progress.erase();
    print(describe_runs(install));
    if (place == 0 || place + 1 == targets.size()) {
      return conclude(verdict_of(install), install.simulated);
    }
    print(fmt::format("left out, so a change that is put at the next install may be its own: {}\n",
                      targets[place]));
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
  std::optional<Verdict> verdict;
  for (const auto& [subject, bisection] : bisections) {
    const Verdict own = report_bisection(subject, bisection, installs);
    verdict = verdict ? combine(*verdict, own) : own;
  }
  return conclude(verdict.value(), installs.front().simulated);
}

}  // namespace gpuvet::cli
