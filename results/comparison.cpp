#include "results/comparison.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text.h"
#include "results/kernel_tables.h"
#include "results/pairing.h"
#include "results/stack_changes.h"

namespace gpuvet {
namespace {

/// The chance that any interval of one comparison misses, shared among them (Bonferroni).
constexpr double overall_error_rate = 0.05;

/// The most that a CPU's intervals are widened by. docs/benchmarks.md has the evidence.
constexpr double largest_drift = 1.3;

/// Whether the two were asked for the same cases, so that an absent one has gone missing.
bool same_cases_asked(const Result& before, const Result& after) {
  const auto key = [](const Result& result) {
    const Settings& s = result.settings;
    return std::tie(result.version, s.tier, s.filter, s.problems, s.sweep, s.shape_set, s.shapes,
                    s.dtypes);
  };
  return key(before) == key(after);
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
      ++comparison.newly_passing;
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

SpeedVerdict judge(const std::optional<Interval>& time, double threshold_percent) {
  const double slower = 1 + threshold_percent / 100;
  if (time && time->low > slower) {
    return SpeedVerdict::regressed;
  }
  if (time && time->high < 1 / slower) {
    return SpeedVerdict::improved;
  }
  return time && time->low >= 1 / slower && time->high <= slower ? SpeedVerdict::unchanged
                                                                 : SpeedVerdict::inconclusive;
}

/// A shared CPU changes speed for minutes at a time, so all the rounds of a run can be slow
/// together. How far its rounds swing is the evidence of how far a whole run may have moved.
double drift_allowance(const Run& before, const Run& after) {
  double widest = 1;
  for (const Run* run : {&before, &after}) {
    for (const Measurement& measurement : run->measurements) {
      if (run->rig.device.kind == DeviceKind::cpu && !measurement.samples.empty()) {
        const auto [fastest, slowest] = std::ranges::minmax(round_times(measurement));
        widest = std::max(widest, slowest / fastest);
      }
    }
  }
  return std::min(widest, largest_drift);
}

void compare_speeds(const Run& before, const Run& after, double case_error_rate,
                    double threshold_percent, RunComparison& comparison) {
  const double drift = drift_allowance(before, after);
  std::map<std::string, const Measurement*> old_measurements;
  for (const Measurement& measurement : before.measurements) {
    old_measurements[measurement.check.id] = &measurement;
  }
  for (const Measurement& now : after.measurements) {
    const Measurement* was = old_measurements[now.check.id];
    if (was == nullptr || was->samples.empty() || now.samples.empty()) {
      continue;
    }
    if (std::tie(was->flops, was->bytes, was->timer, was->math_mode, was->cache_mode) !=
        std::tie(now.flops, now.bytes, now.timer, now.math_mode, now.cache_mode)) {
      comparison.cautions.push_back(fmt::format(
          "{} is left out: its work, timer, math mode or cache mode differs", now.check.id));
      continue;
    }
    RatioEstimate time = estimate_ratio(round_times(*was), round_times(now), case_error_rate);
    if (time.interval) {
      time.interval = {time.interval->low / drift, time.interval->high * drift};
    }
    comparison.speeds.push_back({now.check.id, time, judge(time.interval, threshold_percent)});
  }
}

void account_for_unmatched(const OldRun& old, const std::vector<Result>& old_results,
                           const Result& after, Comparison& comparison) {
  const std::string& label = old.run->label;
  if (!is_missed(old, old_results, after)) {
    comparison.notes.push_back(fmt::format("{}: only in the old result", label));
    return;
  }
  const auto unusable = std::ranges::find(after.unusable, old.run->target.name,
                                          [](const UnusableTarget& u) { return u.target.name; });
  if (unusable == after.unusable.end()) {
    comparison.lost_runs.push_back(fmt::format("{}: absent from the new result", label));
  } else if (!unusable->required) {  // The required ones are all listed anyway.
    comparison.lost_runs.push_back(summarise(label, unusable->problem));
  }
}

}  // namespace

Comparison compare(const std::vector<Result>& old_results, const Result& new_result,
                   double threshold_percent) {
  if (std::ranges::any_of(old_results, [&](const Result& old_result) {
        return old_result.simulated != new_result.simulated;
      })) {
    throw UsageError(
        fmt::format("the {} result is simulated, and cannot be compared with a real one",
                    new_result.simulated ? "new" : "old"));
  }
  std::size_t measurements = 0;
  for (const Run& run : new_result.runs) {
    measurements += run.measurements.size();
  }
  const double case_error_rate =
      overall_error_rate / static_cast<double>(std::max<std::size_t>(measurements, 1));

  Comparison comparison{threshold_percent, new_result.simulated};
  std::set<const Run*> matched;
  for (const Run& run : new_result.runs) {
    const OldRun old = likest(old_results, new_result, run);
    if (old.run == nullptr) {
      comparison.notes.push_back(fmt::format("{}: nothing to compare it with", run.label));
      continue;
    }
    matched.insert(old.run);
    RunComparison changes{.label = run.label,
                          .old_date = old.result->context.date,
                          .stack_changes = stack_changes(old.run->rig.stack, run.rig.stack),
                          .cautions = setup_differences(*old.result, *old.run, new_result, run)};
    append_all(changes.stack_changes, kernel_changes(*old.run, run));
    compare_outcomes(*old.run, run, same_cases_asked(*old.result, new_result), changes);
    compare_speeds(*old.run, run, case_error_rate, threshold_percent, changes);
    comparison.runs.push_back(std::move(changes));
  }
  for (const Result& result : old_results) {
    for (const Run& run : result.runs) {
      if (!matched.contains(&run)) {
        account_for_unmatched({&result, &run}, old_results, new_result, comparison);
      }
    }
  }
  for (const UnusableTarget& unusable : new_result.unusable) {
    if (unusable.required) {
      comparison.lost_runs.push_back(summarise(to_string(unusable.target), unusable.problem));
    }
  }
  return comparison;
}

bool has_common_ground(const Comparison& comparison) {
  return std::ranges::any_of(comparison.runs,
                             [](const RunComparison& run) { return run.common_cases > 0; });
}

Verdict verdict_of(const Comparison& comparison) {
  std::map<SpeedVerdict, std::size_t> speeds;
  std::size_t timings = 0;
  std::size_t newly_failing = 0;
  std::size_t no_longer_run = 0;
  for (const RunComparison& run : comparison.runs) {
    timings += run.speeds.size();
    newly_failing += run.newly_failing.size();
    no_longer_run += run.no_longer_run.size();
    for (const SpeedChange& speed : run.speeds) {
      ++speeds[speed.verdict];
    }
  }
  std::vector<std::string> reasons;
  const auto add = [&](std::size_t count, std::string_view noun, std::string_view state) {
    if (count > 0) {
      reasons.push_back(fmt::format("{} {}", count_of(count, noun), state));
    }
  };
  add(speeds[SpeedVerdict::regressed], "timing", "regressed");
  add(newly_failing, "case", "newly failing");
  add(no_longer_run, "case", "no longer run");
  add(comparison.lost_runs.size(), "target", "no longer run");
  if (!reasons.empty()) {
    return {ExitCode::finding, join(reasons, "; ")};
  }
  reasons = {timings > 0 ? "no regression shown" : "no case newly failing; no timing compared"};
  add(speeds[SpeedVerdict::inconclusive], "timing", "inconclusive");
  return {ExitCode::ok, join(reasons, "; ")};
}

Verdict combine(const Verdict& first, const Verdict& second) {
  if (first.reason == second.reason) {
    return first;
  }
  if ((first.code == ExitCode::ok) != (second.code == ExitCode::ok)) {
    return first.code == ExitCode::ok ? second : first;
  }
  return {std::max(first.code, second.code), fmt::format("{}; {}", first.reason, second.reason)};
}

}  // namespace gpuvet
