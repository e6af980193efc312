#include "results/comparison.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/text.h"
#include "results/pairing.h"

namespace gpuvet {
namespace {

void account_for_unmatched(const RunOfResult& old, const std::vector<Result>& old_results,
                           const Result& after, Comparison& comparison) {
  const std::string& label = old.run->label;
  if (!after.incomplete.empty() || !is_missed(old, old_results, after)) {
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
  for (const Result& old_result : old_results) {
    require_same_world(old_result, new_result);
  }
  std::size_t measurements = 0;
  for (const Run& run : new_result.runs) {
    measurements += run.measurements.size();
  }
  const double case_error_rate =
      overall_error_rate / static_cast<double>(std::max<std::size_t>(measurements, 1));

  Comparison comparison{threshold_percent, new_result.simulated};
  for (const Result& old_result : old_results) {
    if (!old_result.incomplete.empty()) {
      comparison.incomplete = "the old result is incomplete: " + old_result.incomplete;
    }
  }
  if (!new_result.incomplete.empty()) {
    comparison.incomplete = new_result.incomplete;
  }
  std::set<const Run*> matched;
  for (const Run& run : new_result.runs) {
    const RunOfResult old = likest(old_results, new_result, run);
    if (old.run == nullptr) {
      comparison.notes.push_back(fmt::format("{}: nothing to compare it with", run.label));
      continue;
    }
    matched.insert(old.run);
    comparison.runs.push_back(
        compare_runs(old, {&new_result, &run}, {threshold_percent, case_error_rate}));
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

Verdict verdict_of(const Comparison& comparison, Strictness strictness) {
  std::map<SpeedVerdict, std::size_t> speeds;
  std::size_t timings = 0;
  std::size_t newly_failing = 0;
  std::size_t no_longer_run = 0;
  std::size_t unlike_methods = 0;
  std::size_t unlike_hardware = 0;
  std::size_t cut_short = 0;
  for (const RunComparison& run : comparison.runs) {
    timings += run.speeds.size();
    newly_failing += run.newly_failing.size();
    no_longer_run += run.no_longer_run.size();
    unlike_methods += run.unlike_methods;
    unlike_hardware += run.unlike_hardware;
    cut_short += run.cut_short;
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
  if (strictness == Strictness::inconclusive_fails) {
    add(speeds[SpeedVerdict::inconclusive], "timing", "inconclusive, which --strict forbids");
  }
  if (!reasons.empty()) {
    return {ExitCode::finding, join(reasons, "; ")};
  }
  if (!comparison.incomplete.empty()) {
    return {ExitCode::incomplete, comparison.incomplete};
  }
  add(unlike_methods, "timing", "not compared, since the method of measuring differs");
  add(unlike_hardware, "timing", "inconclusive, since the hardware differs");
  add(cut_short, "timing", "inconclusive, since --time-limit left too few rounds");
  if (!reasons.empty()) {
    return {ExitCode::incomplete, join(reasons, "; ")};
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
  return {graver(first.code, second.code), fmt::format("{}; {}", first.reason, second.reason)};
}

}  // namespace gpuvet
