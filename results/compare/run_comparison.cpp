#include "results/compare/run_comparison.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/conditions.h"
#include "model/result/hardware.h"
#include "model/result/timing.h"
#include "results/compare/rounds.h"
#include "results/compare/stack_changes.h"
#include "results/sequences.h"
#include "results/terminal/summary.h"
#include "results/workload/labels.h"

namespace gpuvet {
namespace {

/// True if both results requested the same cases, so that an absent case has been lost.
bool same_cases_asked(const Result& before, const Result& after) {
  const auto key = [](const Result& result) {
    const RunConfig& s = result.settings;
    // The order of a workload's rows depends on their counts and on the time limit.
    return std::tuple(result.version, s.tier, s.filter,
                      std::set(s.problems.begin(), s.problems.end()), s.sweep, s.shape_set,
                      std::set(s.shapes.begin(), s.shapes.end()), s.dtypes, s.layouts,
                      s.short_sweeps);
  };
  return key(before) == key(after) && after.incomplete.empty();
}

/// True if a case that still passes runs fewer problems. Precondition: both used the same seed.
bool runs_fewer_problems(const CaseResult& was, const CaseResult& now) {
  return !now.left_out.empty() &&
         (was.left_out.empty() ||
          (was.problems_left_out && now.problems_left_out > was.problems_left_out));
}

/// True for a workload's row that has no time because of a waived failure.
bool is_waived_row(const CaseResult& check, const RunOfResult& side) {
  return check.outcome == Outcome::known && check.id.starts_with(gemm_prefix) &&
         !side.result->settings.workload.rows.empty();
}

void compare_outcomes(const RunOfResult& before, const RunOfResult& after, bool same_cases,
                      RunComparison& comparison) {
  // The seed and the tier choose a case's problems, and a library may decline some.
  const auto choice = [](const RunOfResult& side) {
    return std::tie(side.result->settings.seed, side.result->settings.tier);
  };
  std::map<std::string, CaseResult> unmatched;
  for (const CaseResult& old_case : library_checks(*before.run)) {
    unmatched[old_case.id] = old_case;
  }
  for (CaseResult now : library_checks(*after.run)) {
    const auto old_case = unmatched.extract(now.id);
    const CaseResult was = old_case.empty() ? CaseResult{} : old_case.mapped();
    const bool had_passed = was.outcome == Outcome::passed;
    comparison.common_cases += old_case.empty() ? 0 : 1;
    if ((now.outcome == Outcome::failed && was.outcome != Outcome::failed) ||
        (now.outcome == Outcome::advisory && had_passed)) {
      comparison.newly_failing.push_back(now);
    } else if (had_passed && (now.outcome == Outcome::skipped || is_waived_row(now, after))) {
      comparison.no_longer_run.push_back(now);
    } else if (now.outcome == Outcome::passed && has_failed(was)) {
      comparison.newly_passing.push_back(now);
    } else if (now.outcome == Outcome::passed && had_passed && choice(before) == choice(after) &&
               runs_fewer_problems(was, now)) {
      now.message = "some of its problems: " + now.left_out;
      comparison.no_longer_run.push_back(now);
    }
  }
  std::erase_if(unmatched,
                [](const auto& entry) { return entry.second.outcome != Outcome::passed; });
  if (same_cases && comparison.common_cases > 0) {
    for (const auto& [id, old_case] : unmatched) {
      comparison.no_longer_run.push_back({id, Outcome::skipped, "absent from the new result"});
    }
  } else if (!unmatched.empty()) {
    comparison.cautions.push_back(fmt::format("the new run did not ask for {} of the old one",
                                              count_of(unmatched.size(), "case")));
  }
}

bool is_same_work(const Measurement& was, const Measurement& now) {
  // Results of the first release do not record a GEMM's bytes.
  return std::tie(was.flops, was.timer, was.math_mode, was.cache_mode) ==
             std::tie(now.flops, now.timer, now.math_mode, now.cache_mode) &&
         (was.bytes == now.bytes || !was.bytes || !now.bytes);
}

/// New throttling does not make a timing inconclusive, because the device really is slower.
InconclusiveReason why_inconclusive(const Measurement& was, const Measurement& now) {
  return was_busy(now)                                           ? InconclusiveReason::busy
         : was_busy(was)                                         ? InconclusiveReason::old_busy
         : is_mostly_throttled(was) && !is_mostly_throttled(now) ? InconclusiveReason::old_throttled
         : has_launches_timed(was) != has_launches_timed(now)    ? InconclusiveReason::launches
                                                                 : InconclusiveReason::none;
}

std::string describe_method_change(const Measurement& was, const Measurement& now) {
  const auto name = [](const Measurement& one) {
    return one.method.empty() ? "that of an earlier gpuvet" : method_of(one);
  };
  return fmt::format(
      "timings measured by different methods are left out, such as {} (old: {}; new: {}); measure "
      "both "
      "sides the same way, or save a new baseline",
      short_id(now.check.id), name(was), name(now));
}

SpeedChange compare_timing(const Measurement& was, const Measurement& now,
                           InconclusiveReason inconclusive_reason, const Estimator& estimate,
                           double threshold_percent, double error_rate) {
  SpeedChange change{.id = now.check.id,
                     .time = estimate(was, now, error_rate),
                     .inconclusive_reason = inconclusive_reason,
                     .newly_throttled = is_mostly_throttled(now) && !is_mostly_throttled(was),
                     .times = ComparedTimes::of(summarise_rounds(was), summarise_rounds(now))};
  if (const auto interval = estimate(was, now, upper_bound_error_rate).interval) {
    change.upper_bound = interval->high;
  }
  const SpeedVerdict verdict = judge(change.time.interval, threshold_percent);
  if (inconclusive_reason == InconclusiveReason::none ||
      (inflates_old_time(inconclusive_reason) && verdict == SpeedVerdict::regressed)) {
    change.verdict = verdict;
    change.inconclusive_reason = InconclusiveReason::none;
  }
  return change;
}

void compare_speeds(const RunOfResult& before, const RunOfResult& after,
                    const ComparisonOptions& options, RunComparison& comparison) {
  const Estimator estimate = choose_estimator(before, after, options, comparison.cautions);
  const auto judge_timing = [&](double error_rate, const Measurement& was, const Measurement& now,
                                InconclusiveReason reason) {
    SpeedChange change =
        compare_timing(was, now, reason, estimate, options.threshold_percent, error_rate);
    if (change.verdict == SpeedVerdict::inconclusive &&
        change.inconclusive_reason == InconclusiveReason::none &&
        after.result->settings.time_limit_seconds && has_few_rounds(now)) {
      change.inconclusive_reason = InconclusiveReason::few_rounds;
    }
    return change;
  };
  // Devices with different names, and the two sides of `ab`, are compared on purpose.
  const bool hardware_differs = !options.interleaved &&
                                before.run->device().name == after.run->device().name &&
                                !is_same_hardware(*before.run, *after.run);
  std::map<std::string, const Measurement*> old_measurements;
  for (const Measurement& measurement : before.run->measurements) {
    old_measurements[measurement.check.id] = &measurement;
  }
  const auto leave_out = [&](UnpairedReason mismatch, const std::string& caution) {
    if (std::ranges::count(comparison.unpaired, mismatch) == 0) {
      comparison.cautions.push_back(caution);
    }
    comparison.unpaired.push_back(mismatch);
  };
  for (const Measurement& now : after.run->measurements) {
    const Measurement* was = old_measurements[now.check.id];
    const bool is_supplementary =
        after.result->settings.short_sweeps && !now.is_plain_gemm() && now.timer == "host-clock";
    // On a simulated device, such a row times only the simulator.
    if (now.samples.empty() || (is_supplementary && after.result->simulated)) {
      continue;
    }
    if (was == nullptr || was->samples.empty()) {
      leave_out(UnpairedReason::absent,
                "timings that the old run lacks are left out, such as " + short_id(now.check.id));
    } else if (method_of(*was) != method_of(now)) {
      leave_out(UnpairedReason::method, describe_method_change(*was, now));
    } else if (!is_same_work(*was, now)) {
      leave_out(
          UnpairedReason::work,
          "timings whose work, timer, math mode or cache mode differs are left out, such as " +
              short_id(now.check.id));
    } else {
      comparison.speeds.push_back(judge_timing(
          options.case_error_rate, *was, now,
          hardware_differs ? InconclusiveReason::hardware : why_inconclusive(*was, now)));
      comparison.speeds.back().is_supplementary = is_supplementary;
    }
  }
  comparison.totals = compare_totals(before, after, comparison.speeds,
                                     std::bind_front(judge_timing, options.total_error_rate));
}

ComparedSide side_of(const RunOfResult& side) {
  const Run& run = *side.run;
  const Context& context = side.result->context;
  if (side.result->is_foreign) {  // Such a file names no device or library.
    return {.label = run.label, .host = context.host_name, .date = context.date};
  }
  return {run.label,
          context.host_name,
          context.date,
          describe_device(run.device_stack),
          run.device().uuid,
          describe_software(run.stack()),
          side.result->version,
          describe_conditions(run)};
}

}  // namespace

std::vector<SpeedChange> RunComparison::totals_and_speeds() const {
  std::vector<SpeedChange> all = transformed(totals, &TotalChange::speed);
  append_all(all, speeds);
  return all;
}

std::set<std::string> timings_behind(const RunComparison& changes,
                                     const std::function<bool(const SpeedChange&)>& matches) {
  std::set<std::string> ids;
  for (const SpeedChange& speed : changes.speeds) {
    if (matches(speed)) {
      ids.insert(speed.id);
    }
  }
  for (const TotalChange& total : changes.totals) {
    if (matches(total.speed)) {
      std::ranges::move(total.timing_ids(), std::inserter(ids, ids.end()));
    }
  }
  return ids;
}

void reject_simulated_with_real(const Result& before, const Result& after) {
  if (before.simulated != after.simulated) {
    throw UsageError(
        fmt::format("the {} result is simulated, and cannot be compared with a real one",
                    after.simulated ? "new" : "old"));
  }
}

RunComparison compare_runs(const RunOfResult& before, const RunOfResult& after,
                           const ComparisonOptions& options) {
  reject_simulated_with_real(*before.result, *after.result);
  const StackChanges changed = stack_changes(stack_facts(before), stack_facts(after));
  RunComparison comparison{.label = after.run->label,
                           .against = "the result of " + format_date(before.result->context.date),
                           .stack_changes = changed.lines,
                           .cautions = setup_differences(before, after),
                           .before = side_of(before),
                           .after = side_of(after),
                           .is_interleaved = options.interleaved};
  if (changed.layers.size() > 1 && before.run->target.name == after.run->target.name) {
    comparison.cautions.insert(
        comparison.cautions.begin(),
        fmt::format("{} layers changed at once, so a difference may be due to any of them: {}",
                    changed.layers.size(), join(changed.layers, ", ")));
  }
  append_all(comparison.stack_changes, kernel_changes(*before.run, *after.run));
  compare_outcomes(before, after,
                   !options.interleaved && same_cases_asked(*before.result, *after.result),
                   comparison);
  compare_speeds(before, after, options, comparison);
  if (const std::string change = describe_workload_change(before.result->settings.workload,
                                                          after.result->settings.workload);
      !change.empty() && !comparison.totals.empty()) {
    comparison.cautions.push_back(change);
  }
  return comparison;
}

}  // namespace gpuvet
