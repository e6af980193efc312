#include "runner/gate.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "results/comparison_text.h"
#include "results/pairing.h"
#include "results/result_file.h"

namespace gpuvet {
namespace {

std::vector<Result> results_of(const std::vector<Baseline>& baselines) {
  std::vector<Result> results;
  std::ranges::transform(baselines, std::back_inserter(results), &Baseline::result);
  return results;
}

std::vector<Result> read_results(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored) || fs::exists(path / result_file_name, ignored)) {
    return {read_result(path)};
  }
  const std::vector<Baseline> baselines = current_only(BaselineStore(path).list());
  if (baselines.empty()) {
    throw UsageError(
        fmt::format("{} holds neither a {} nor any baseline", path.string(), result_file_name));
  }
  return results_of(baselines);
}

/// The runs that have timings, none of which was compared.
std::vector<std::string> ungated(const Result& result,
                                 const std::optional<Comparison>& comparison) {
  std::vector<std::string> labels;
  for (const Run& run : result.runs) {
    const auto has_samples = [](const Measurement& m) { return !m.samples.empty(); };
    const auto compared = [&](const RunComparison& c) {
      return c.label == run.label && !c.speeds.empty();
    };
    if (std::ranges::any_of(run.measurements, has_samples) &&
        !(comparison && std::ranges::any_of(comparison->runs, compared))) {
      labels.push_back(run.label);
    }
  }
  return labels;
}

}  // namespace

Gate::Gate(const BaselineStore& store, bool configured, const Result& survey)
    : folder_(store.folder()), configured_(configured) {
  if (survey.simulated) {
    return;
  }
  const auto add = [&](Baseline baseline) {
    if (std::ranges::count(baselines_, baseline.path, &Baseline::path) == 0) {
      baselines_.push_back(std::move(baseline));
    }
  };
  for (const Run& run : survey.runs) {
    if (std::optional<Baseline> baseline = store.find(run, survey.settings.sweep)) {
      add(std::move(*baseline));
    }
  }
  // A card that fell off the bus has no run to find its baseline by.
  const std::vector<Baseline> last = store.last_saved_like(survey);
  const std::vector<Result> last_results = results_of(last);
  for (const Baseline& baseline : last) {
    if (is_missed({&baseline.result, &baseline.run()}, last_results, survey)) {
      add(baseline);
    }
  }
}

Gate::Decision Gate::decide(const Result& result, double threshold_percent) const {
  Decision decision{.verdict = verdict_of(result)};
  if (!baselines_.empty()) {
    decision.comparison = compare(results_of(baselines_), result, threshold_percent);
    for (const Baseline& baseline : baselines_) {
      decision.conclusion.baselines.push_back(baseline.path);
      decision.account += fmt::format("baseline: {}\n", baseline.path.string());
    }
    decision.account += describe(*decision.comparison);
    decision.verdict = combine(decision.verdict, verdict_of(*decision.comparison));
  }
  if (const auto labels = ungated(result, decision.comparison); !labels.empty()) {
    const std::string reason = result.simulated
                                   ? "a simulated run is never compared with a baseline"
                                   : fmt::format("{} has no baseline for the timings of {}",
                                                 folder_.string(), join(labels, ", "));
    const auto is_owed = [&](const Run& run) {
      return std::ranges::count(labels, run.label) > 0 && !is_extra(result, run);
    };
    if (configured_ && std::ranges::any_of(result.runs, is_owed)) {
      decision.verdict = combine(decision.verdict, {ExitCode::unavailable, reason});
    } else {
      decision.account += fmt::format("not compared: {}\n", reason);
    }
  }
  decision.conclusion.exit_code = static_cast<int>(decision.verdict.code);
  decision.conclusion.reason = decision.verdict.reason;
  decision.conclusion.threshold_percent = threshold_percent;
  return decision;
}

Comparison compare_stored(const fs::path& old_path, const fs::path& new_path,
                          double threshold_percent) {
  const std::vector<Result> old_results = read_results(old_path);
  const std::vector<Result> new_results = read_results(new_path);
  Result merged = new_results.front();
  for (auto later = new_results.begin() + 1; later != new_results.end(); ++later) {
    merged.runs.insert(merged.runs.end(), later->runs.begin(), later->runs.end());
  }
  Comparison comparison = compare(old_results, merged, threshold_percent);
  if (!has_common_ground(comparison) && verdict_of(comparison).code == ExitCode::ok) {
    throw UsageError(fmt::format("{} and {} have no target and case in common", old_path.string(),
                                 new_path.string()));
  }
  return comparison;
}

}  // namespace gpuvet
