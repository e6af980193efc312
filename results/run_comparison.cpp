#include "results/run_comparison.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text.h"
#include "results/hardware.h"
#include "results/kernel_tables.h"
#include "results/rounds.h"
#include "results/stack_changes.h"
#include "results/summary.h"

namespace gpuvet {
namespace {

/// How far two processes' times were seen to lie apart, on a shared machine with no change.
constexpr double noise_between_processes = 1.6;

/// Whether the two were asked for the same cases, so that an absent one has gone missing.
bool same_cases_asked(const Result& before, const Result& after) {
  const auto key = [](const Result& result) {
    const Settings& s = result.settings;
    return std::tie(result.version, s.tier, s.filter, s.problems, s.sweep, s.shape_set, s.shapes,
                    s.dtypes, s.layouts, s.short_sweeps);
  };
  return key(before) == key(after) && after.incomplete.empty();
}

void compare_outcomes(const Run& before, const Run& after, bool same_cases,
                      RunComparison& comparison) {
  std::map<std::string, Outcome> unmatched;
  for (const CaseResult& old_case : all_checks(before)) {
    unmatched[old_case.id] = old_case.outcome;
  }
  for (const CaseResult& now : all_checks(after)) {
    const auto old_case = unmatched.extract(now.id);
    const Outcome was = old_case.empty() ? Outcome::skipped : old_case.mapped();
    comparison.common_cases += old_case.empty() ? 0 : 1;
    if (now.outcome == Outcome::failed && was != Outcome::failed) {
      comparison.newly_failing.push_back(now);
    } else if (now.outcome == Outcome::skipped && was == Outcome::passed) {
      comparison.no_longer_run.push_back(now);
    } else if (now.outcome == Outcome::passed &&
               (was == Outcome::failed || was == Outcome::known)) {
      comparison.newly_passing.push_back(now);
    }
  }
  std::erase_if(unmatched, [](const auto& entry) { return entry.second != Outcome::passed; });
  if (same_cases) {
    for (const auto& [id, outcome] : unmatched) {
      comparison.no_longer_run.push_back({id, Outcome::skipped, "absent from the new result"});
    }
  } else if (!unmatched.empty()) {
    comparison.cautions.push_back(fmt::format("the new run did not ask for {} of the old one",
                                              count_of(unmatched.size(), "case")));
  }
}

bool is_like_work(const Measurement& was, const Measurement& now) {
  // The first results do not give a GEMM's bytes.
  return std::tie(was.flops, was.timer, was.math_mode, was.cache_mode) ==
             std::tie(now.flops, now.timer, now.math_mode, now.cache_mode) &&
         (was.bytes == now.bytes || !was.bytes || !now.bytes);
}

std::string_view doubt_about_either(const Measurement& was, const Measurement& now) {
  for (const std::string_view doubt : {doubt_about(now), doubt_about(was)}) {
    if (!doubt.empty()) {
      return doubt;
    }
  }
  return has_launches_timed(was) != has_launches_timed(now)
             ? "only one side's time includes the launches"
             : "";
}

using Estimator = std::function<RatioEstimate(const Measurement& was, const Measurement& now)>;

/// May add a caution about how it estimates.
Estimator choose_estimator(const RunOfResult& before, const RunOfResult& after,
                           const Judging& judging, std::vector<std::string>& cautions) {
  const double error_rate = judging.case_error_rate;
  if (judging.interleaved) {
    return [=](const Measurement& was, const Measurement& now) {
      return estimate_mean(LogSummary::trimmed(round_ratios(was, now)), error_rate);
    };
  }
  const auto unpaired = [=](const Measurement& was, const Measurement& now) {
    return estimate_ratio(summarise_rounds(was), summarise_rounds(now), error_rate);
  };
  if (after.result->is_foreign) {
    cautions.push_back(fmt::format(
        "each file is one process, whose repetitions cannot show the noise between processes; a "
        "time with no repetitions is allowed a factor of {}",
        noise_between_processes));
    return [=](const Measurement& was, const Measurement& now) {
      const auto [ratio, interval] = unpaired(was, now);
      return RatioEstimate{ratio, interval.value_or(Interval{ratio / noise_between_processes,
                                                             ratio * noise_between_processes})};
    };
  }
  const Steadiness then = Steadiness::of(*before.run);
  const Steadiness lately = Steadiness::of(*after.run);
  if (const double machine = machine_ratio(then, lately);
      std::max(machine, 1 / machine) > 1 + judging.threshold_percent / 100) {
    cautions.push_back(fmt::format(
        "the machine itself was {}: a fixed workload took x {:.2f}, which the intervals allow for",
        machine > 1 ? "slower" : "faster", machine));
  }
  const double handoff = handoff_change(*before.run, *after.run);
  if (handoff != 0) {
    cautions.push_back(fmt::format("data moved {} between the cores, which the intervals allow for",
                                   handoff > 0 ? "more slowly" : "faster"));
  }
  return [=](const Measurement& was, const Measurement& now) {
    const RatioEstimate time = unpaired(was, now);
    const std::optional<Interval> controlled =
        estimate_ratio(summarise_over_control(was, *before.run),
                       summarise_over_control(now, *after.run), error_rate)
            .interval;
    if (!time.interval || !controlled || lately.control.count == 0) {
      return allow_for_machine(time, then, lately);
    }
    // The control is noisy too, so a change must show both with and without it.
    const Interval both{std::min(time.interval->low, controlled->low),
                        std::max(time.interval->high, controlled->high)};
    return allow_for_handoffs({time.ratio, both}, was, handoff);
  };
}

std::string describe_unlike_methods(const Measurement& was, const Measurement& now) {
  const auto name = [](const Measurement& one) {
    return one.method.empty() ? "that of an earlier gpuvet" : method_of(one);
  };
  return fmt::format(
      "timings by unlike methods are left out, such as {} (old: {}; new: {}); measure both "
      "sides the same way, or save a new baseline",
      now.check.id, name(was), name(now));
}

void compare_speeds(const Run& before, const Run& after, const Estimator& estimate,
                    double threshold_percent, bool is_time_limited, RunComparison& comparison) {
  std::map<std::string, const Measurement*> old_measurements;
  for (const Measurement& measurement : before.measurements) {
    old_measurements[measurement.check.id] = &measurement;
  }
  std::vector<std::string> unlike;
  for (const Measurement& now : after.measurements) {
    const Measurement* was = old_measurements[now.check.id];
    if (was == nullptr || was->samples.empty() || now.samples.empty()) {
      continue;
    }
    if (method_of(*was) != method_of(now)) {
      if (comparison.unlike_methods++ == 0) {
        comparison.cautions.push_back(describe_unlike_methods(*was, now));
      }
      continue;
    }
    if (!is_like_work(*was, now)) {
      unlike.push_back(now.check.id);
      continue;
    }
    SpeedChange& change =
        comparison.speeds.emplace_back(SpeedChange{now.check.id, estimate(*was, now)});
    change.doubt = doubt_about_either(*was, now);
    if (change.doubt.empty()) {
      change.verdict = judge(change.time.interval, threshold_percent);
    }
    if (change.verdict == SpeedVerdict::inconclusive && is_time_limited &&
        std::min(round_times(*was).size(), round_times(now).size()) < fewest_rounds) {
      ++comparison.cut_short;
    }
  }
  if (!unlike.empty()) {
    comparison.cautions.push_back(
        fmt::format("{} left out, such as {}: the work, timer, math mode or cache mode differs",
                    count_of(unlike.size(), "timing"), unlike.front()));
  }
}

}  // namespace

void require_same_world(const Result& before, const Result& after) {
  if (before.simulated != after.simulated) {
    throw UsageError(
        fmt::format("the {} result is simulated, and cannot be compared with a real one",
                    after.simulated ? "new" : "old"));
  }
}

RunComparison compare_runs(const RunOfResult& before, const RunOfResult& after,
                           const Judging& judging) {
  require_same_world(*before.result, *after.result);
  const StackChanges changed = stack_changes(stack_facts(before), stack_facts(after));
  RunComparison comparison{.label = after.run->label,
                           .against = "the result of " + format_date(before.result->context.date),
                           .stack_changes = changed.lines,
                           .cautions = setup_differences(before, after)};
  if (changed.layers.size() > 1 && before.run->target.name == after.run->target.name) {
    comparison.cautions.insert(
        comparison.cautions.begin(),
        fmt::format("{} layers changed at once, so a difference may be due to any of them: {}",
                    changed.layers.size(), join(changed.layers, ", ")));
  }
  append_all(comparison.stack_changes, kernel_changes(*before.run, *after.run));
  compare_outcomes(*before.run, *after.run,
                   !judging.interleaved && same_cases_asked(*before.result, *after.result),
                   comparison);
  compare_speeds(
      *before.run, *after.run, choose_estimator(before, after, judging, comparison.cautions),
      judging.threshold_percent,
      before.result->settings.time_limit_seconds || after.result->settings.time_limit_seconds,
      comparison);
  // Devices of different names, like the sides of `ab`, are compared on purpose.
  if (!judging.interleaved && before.run->rig.device.name == after.run->rig.device.name &&
      !is_same_hardware(*before.run, *after.run)) {
    for (SpeedChange& change : comparison.speeds) {
      change.verdict = SpeedVerdict::inconclusive;
      change.doubt = "the hardware differs";
    }
    comparison.unlike_hardware = comparison.speeds.size();
  }
  return comparison;
}

}  // namespace gpuvet
