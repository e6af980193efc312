#include "runner/gate.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "results/comparison_text.h"
#include "results/foreign_file.h"
#include "results/pairing.h"
#include "results/result_file.h"
#include "runner/probes.h"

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
    return {read_any_result(path)};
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
      // The probes that follow a sweep's GEMMs do not stand in for them.
      return c.label == run.label && std::ranges::any_of(c.speeds, [&](const SpeedChange& speed) {
               return !result.settings.sweep.empty() || speed.id.starts_with(gemm_prefix);
             });
    };
    if (std::ranges::any_of(run.measurements, has_samples) &&
        !(comparison && std::ranges::any_of(comparison->runs, compared))) {
      labels.push_back(run.label);
    }
  }
  return labels;
}

std::string describe_match(const Run& run, const Run& baseline) {
  if (is_same_card(run, baseline)) {
    return "the last saved for this UUID";
  }
  return run.setup.empty() || baseline.setup.empty()
             ? "the last saved for this model"
             : "the last saved for this model, MIG profile and power limit";
}

bool is_same_release(const LibraryInfo& first, const LibraryInfo& second) {
  // One with no version has a hash of its contents for its build.
  return first.name == second.name && first.version == second.version &&
         (!first.version.empty() || first.build == second.build);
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
      matches_[run.label] = baseline->path;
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

const Baseline* Gate::baseline_of(const Run& run) const {
  const auto match = matches_.find(run.label);
  return match == matches_.end() ? nullptr
                                 : &*std::ranges::find(baselines_, match->second, &Baseline::path);
}

void Gate::keep_baseline_libraries(Result& survey, Timeout timeout) const {
  const Prober prober(survey.settings.drivers, "", timeout);
  for (Run& run : survey.runs) {
    const Baseline* const baseline = baseline_of(run);
    if (baseline == nullptr || !run.target.pin.empty() || run.rig.stack.libraries.empty() ||
        baseline->run().rig.stack.libraries.empty()) {
      continue;
    }
    const LibraryInfo& wanted = baseline->run().rig.stack.libraries.front();
    if (std::error_code ignored; is_same_release(wanted, run.rig.stack.libraries.front()) ||
                                 !fs::exists(wanted.path, ignored)) {
      continue;
    }
    const TargetProbe probe = prober.probe_target({run.target.name, wanted.path},
                                                  std::to_string(run.rig.device.index), {});
    const auto rig = std::ranges::find(probe.visible, run.rig.device.index,
                                       [](const Rig& one) { return one.device.index; });
    if (!probe.problem && rig != probe.visible.end() &&
        is_same_release(wanted, rig->stack.libraries.front())) {
      run.rig = *rig;
      run.kept_library = wanted.path;
    }
  }
}

std::string Gate::account_for(const Result& result) const {
  std::string text;
  for (const Run& run : result.runs) {
    if (const Baseline* const baseline = baseline_of(run)) {
      text += fmt::format("baseline for {}, {}: {}\n", run.label,
                          describe_match(run, baseline->run()), baseline->path.string());
    }
    if (!run.kept_library.empty()) {
      text += fmt::format(
          "  ran its {}, though another version is found first; --no-baseline-libraries runs "
          "that\n",
          run.kept_library);
    }
  }
  return text;
}

Gate::Decision Gate::decide(const Result& result, double threshold_percent,
                            Strictness strictness) const {
  Decision decision{.verdict = verdict_of(result)};
  if (!baselines_.empty()) {
    decision.comparison = compare(results_of(baselines_), result, threshold_percent);
    // A run with no baseline of its own must not borrow a neighbour's.
    std::erase_if(decision.comparison->runs,
                  [&](const RunComparison& run) { return !matches_.contains(run.label); });
    for (const Baseline& baseline : baselines_) {
      decision.conclusion.baselines.push_back(baseline.path);
    }
    decision.account = account_for(result) + describe(*decision.comparison);
    decision.verdict = combine(decision.verdict, verdict_of(*decision.comparison, strictness));
  }
  if (const auto labels = ungated(result, decision.comparison); !labels.empty()) {
    const std::string reason = result.simulated
                                   ? "a simulated run is never compared with a baseline"
                                   : fmt::format("{} has no baseline for the timings of {}",
                                                 folder_.string(), join(labels, ", "));
    const auto is_owed = [&](const Run& run) {
      return std::ranges::count(labels, run.label) > 0 && !is_extra(result, run);
    };
    // A run that was stopped, or whose method changed, has its reason in the verdict already.
    if (configured_ && decision.verdict.code != ExitCode::incomplete &&
        std::ranges::any_of(result.runs, is_owed)) {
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
  const bool is_foreign = merged.is_foreign || old_results.front().is_foreign;
  if (is_foreign && has_common_ground(comparison) && verdict_of(comparison).code == ExitCode::ok &&
      std::ranges::all_of(comparison.runs, [](const auto& run) { return run.speeds.empty(); })) {
    throw UsageError(
        fmt::format("{} and {} have no time in common", old_path.string(), new_path.string()));
  }
  if (!has_common_ground(comparison) &&
      (is_foreign || verdict_of(comparison).code == ExitCode::ok)) {
    throw UsageError(fmt::format("{} and {} have no target and case in common", old_path.string(),
                                 new_path.string()));
  }
  return comparison;
}

}  // namespace gpuvet
