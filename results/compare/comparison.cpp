#include "results/compare/comparison.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "results/compare/lost_devices.h"
#include "results/compare/pairing.h"

namespace gpuvet {

ComparisonOptions judging_for(const Result& result, double threshold_percent) {
  std::size_t timings = 0;
  for (const Run& run : result.runs) {
    timings += run.measurements.size();
  }
  return {threshold_percent,
          overall_error_rate / static_cast<double>(std::max<std::size_t>(timings, 1))};
}

Comparison compare_pairs(const std::vector<RunOfResult>& pairs,
                         const std::vector<const Result*>& old_results, const Result& new_result,
                         const GatePolicy& policy) {
  for (const Result* old_result : old_results) {
    require_same_world(*old_result, new_result);
  }
  Comparison comparison{policy, new_result.simulated};
  const ComparisonOptions options = judging_for(new_result, policy.threshold_percent);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Run& run = new_result.runs[i];
    if (const RunOfResult& old = pairs[i]; old.run != nullptr) {
      comparison.runs.push_back(compare_runs(old, {&new_result, &run}, options));
      comparison.incomplete =
          old.result->incomplete.empty() ? comparison.incomplete : old.result->incomplete;
    } else if (const auto timings = std::ranges::count_if(
                   run.measurements, [](const Measurement& one) { return !one.samples.empty(); });
               timings > 0) {
      comparison.unpaired_runs[run.label] = timings;
    }
  }
  if (new_result.incomplete.empty()) {
    comparison.lost_runs = find_lost_devices(pairs, old_results, new_result);
  }
  return comparison;
}

Comparison compare(const std::vector<Result>& old_results, const Result& new_result,
                   const GatePolicy& policy) {
  std::vector<RunOfResult> pairs;
  std::ranges::transform(new_result.runs, std::back_inserter(pairs),
                         [&](const Run& run) { return best_match(old_results, new_result, run); });
  std::vector<const Result*> all;
  std::ranges::transform(old_results, std::back_inserter(all), [](auto& one) { return &one; });
  Comparison comparison = compare_pairs(pairs, all, new_result, policy);
  for (const Result& result : old_results) {
    for (const Run& run : result.runs) {
      if (std::ranges::count(pairs, &run, &RunOfResult::run) == 0) {
        append_new(comparison.notes, fmt::format("{}: only in the old result", run.label));
      }
    }
  }
  return comparison;
}

LibraryComparison separate_library(const RunComparison& stored, RunComparison live,
                                   double threshold_percent) {
  LibraryComparison parts{std::move(live)};
  for (const SpeedChange& library : parts.live.speeds) {
    const auto whole = std::ranges::find(stored.speeds, library.id, &SpeedChange::id);
    if (whole == stored.speeds.end() || whole->doubt != Doubt::none || !whole->time.interval ||
        library.doubt != Doubt::none || !library.time.interval) {
      continue;
    }
    const Interval rest{whole->time.interval->low / library.time.interval->high,
                        whole->time.interval->high / library.time.interval->low};
    parts.remainder.push_back({library.id,
                               {whole->time.ratio / library.time.ratio, rest},
                               judge(rest, threshold_percent)});
  }
  return parts;
}

}  // namespace gpuvet
