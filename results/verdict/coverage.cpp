
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/compare/comparison.h"
#include "results/verdict/verdict.h"

namespace gpuvet {
namespace {

/// Two APIs may give one card different UUIDs, so each model is counted by the target with the
/// most.
std::string describe_devices(const std::vector<Run>& runs) {
  std::map<std::string, std::set<std::tuple<std::string, std::string, int>>> gpus_by_target;
  bool has_cpu = false;
  for (const Run& run : runs) {
    const DeviceInfo& device = run.device_stack.device;
    if (device.kind == DeviceKind::cpu) {
      has_cpu = true;
    } else {
      gpus_by_target[run.target.name].emplace(device.name, device.uuid, device.index);
    }
  }
  std::map<std::string, std::size_t> gpus_by_model;
  for (const auto& [target, gpus] : gpus_by_target) {
    std::map<std::string, std::size_t> own;
    for (const auto& [model, uuid, index] : gpus) {
      gpus_by_model[model] = std::max(gpus_by_model[model], ++own[model]);
    }
  }
  std::size_t gpus = 0;
  for (const auto& [model, total] : gpus_by_model) {
    gpus += total;
  }
  return gpus == 0 ? "CPU only" : count_of(gpus, "GPU") + (has_cpu ? " and the CPU" : "");
}

struct SpeedCoverage {
  std::optional<double> largest_ratio;
  std::size_t unjudged = 0;
};

SpeedCoverage speed_coverage(const Comparison& comparison) {
  SpeedCoverage coverage;
  for (const auto& [label, timings] : comparison.unpaired_runs) {
    coverage.unjudged += timings;
  }
  for (const RunComparison& run : comparison.runs) {
    coverage.unjudged += run.unpaired.size();
    for (const SpeedChange& speed : run.speeds) {
      const bool is_too_noisy =
          speed.is_supplementary && speed.verdict == SpeedVerdict::inconclusive;
      if (speed.upper_bound && speed.doubt == Doubt::none && !is_too_noisy) {
        coverage.largest_ratio = std::max(coverage.largest_ratio, speed.upper_bound);
      } else {
        ++coverage.unjudged;
      }
    }
  }
  return coverage;
}

}  // namespace

std::string describe_coverage(const std::vector<Run>& runs, const Comparison* comparison) {
  std::set<std::string> targets;
  std::set<std::string> types;
  std::map<Outcome, std::size_t> outcomes;
  for (const Run& run : runs) {
    for (const CaseResult& check : all_checks(run)) {
      outcomes[check.outcome] += check.is_applicable() ? 1 : 0;
      if (check.outcome == Outcome::passed) {
        targets.insert(to_string(run.target));
        types.insert(check.gemm_type);
      }
    }
  }
  types.erase("");
  const auto [largest_ratio, unjudged] =
      comparison != nullptr ? speed_coverage(*comparison) : SpeedCoverage{};

  std::string text = runs.empty() || runs.front().device_stack.device.name.empty()
                         ? ""
                         : describe_devices(runs) + ", ";
  text += count_of(targets.size(), "target");
  text += types.empty() ? "" : ", " + count_of(types.size(), "type");
  text += ", " + count_of(outcomes[Outcome::passed], "check");
  if (largest_ratio) {
    text += fmt::format(", no slowdown over {:.0f}%",
                        std::max(std::ceil(100 * (*largest_ratio - 1)), 1.0));
  }
  const auto add_gap = [&](std::size_t total, const std::string& words) {
    text += total > 0 ? "; " + words : "";
  };
  add_gap(unjudged, count_of(unjudged, "timing") + " not judged");
  add_gap(outcomes[Outcome::known], count_of(outcomes[Outcome::known], "known failure"));
  add_gap(outcomes[Outcome::advisory], fmt::format("{} advisory", outcomes[Outcome::advisory]));
  add_gap(outcomes[Outcome::skipped], fmt::format("{} skipped", outcomes[Outcome::skipped]));
  return text;
}

}  // namespace gpuvet
