#include "results/workload/coverage.h"

#include <unordered_map>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/sequences.h"

namespace gpuvet {
namespace {

/// A failed check has still checked its row, but a failed timing has no time.
bool covers_row(const CaseResult& check, WorkloadStage stage) {
  return check.outcome == Outcome::passed || (stage == WorkloadStage::checked && has_failed(check));
}

using ChecksByProblem = std::unordered_multimap<std::string_view, const CaseResult*>;

ChecksByProblem checks_by_problem(const std::vector<const Run*>& runs, WorkloadStage stage) {
  ChecksByProblem checks;
  for (const Run* run : runs) {
    for (const CaseResult& check : run->cases) {
      if (stage == WorkloadStage::checked) {
        checks.emplace(check.requested, &check);
      }
    }
    for (const Measurement& timing : run->measurements) {
      if (stage == WorkloadStage::timed && timing.is_plain_gemm()) {
        checks.emplace(std::string_view(timing.check.id).substr(gemm_prefix.size()), &timing.check);
      }
    }
  }
  return checks;
}

/// The check that says most about a row: one that covers it, or else one that applies. Null if the
/// row has none.
const CaseResult* best_check(const ChecksByProblem& checks, const std::vector<std::string>& ids,
                             WorkloadStage stage) {
  const auto rank = [&](const CaseResult* check) {
    return check == nullptr ? 0 : covers_row(*check, stage) ? 3 : check->is_applicable() ? 2 : 1;
  };
  const CaseResult* best = nullptr;
  for (const std::string& id : ids) {
    for (auto [entry, end] = checks.equal_range(id); entry != end; ++entry) {
      best = rank(entry->second) > rank(best) ? entry->second : best;
    }
  }
  return best;
}

/// Splits the runs of one device, so that no backend of ggml covers for one of its GPU backends, or
/// the reverse. Other targets stay with each, since they run the GEMMs that are not layers.
std::vector<std::vector<const Run*>> split_gpu_backends(const std::vector<const Run*>& runs) {
  const auto is_gpu_backend = [](const Run* run) { return run->ggml_role == GgmlRole::gpu; };
  std::vector<std::vector<const Run*>> groups;
  for (const Run* backend : runs) {
    if (is_gpu_backend(backend)) {
      std::ranges::copy_if(runs, std::back_inserter(groups.emplace_back()),
                           [&](const Run* run) { return run == backend || !run->is_ggml(); });
    }
  }
  std::vector<const Run*> others = runs;
  std::erase_if(others, is_gpu_backend);
  if (groups.empty() || std::ranges::any_of(others, &Run::is_ggml)) {
    groups.push_back(std::move(others));
  }
  return groups;
}

/// True if a result that was stopped would have gone on to this stage.
bool was_due(const Result& result, WorkloadStage stage) {
  const RunConfig& settings = result.settings;
  return !result.incomplete.empty() &&
         (stage == WorkloadStage::checked ? settings.filter == "*"
                                          : settings.sweep.empty() && !settings.shape_set.empty() &&
                                                !settings.duration_seconds);
}

}  // namespace

Coverage coverage_of(const WorkloadPart& part, const WhyLeftOut& why_left_out) {
  Coverage coverage;
  for (const CountedGemm& row : part.rows) {
    coverage.all_calls += row.calls;
    coverage.all_flops += row.flops;
    const std::string reason = why_left_out(row);
    if (reason.empty()) {
      coverage.calls += row.calls;
      coverage.flops += row.flops;
      continue;
    }
    Gap& gap = find_or_add(coverage.gaps, [&](const Gap& one) { return one.reason == reason; });
    gap.reason = reason;
    gap.rows.push_back(row);
    gap.calls += row.calls;
    gap.flops += row.flops;
  }
  for (const UncoveredCalls& uncovered : part.uncovered) {
    const double calls = part.share_of_uncovered * static_cast<double>(uncovered.count);
    coverage.all_calls += calls;
    coverage.uncovered_flops += part.share_of_uncovered * uncovered.flops;
    coverage.calls_of_unknown_size += uncovered.flops > 0 ? 0 : calls;
  }
  coverage.all_flops += coverage.uncovered_flops;
  std::ranges::stable_sort(coverage.gaps, std::greater{}, &Gap::flops);
  for (Gap& gap : coverage.gaps) {
    std::ranges::stable_sort(gap.rows, std::greater{}, &CountedGemm::flops);
  }
  return coverage;
}

std::string why_not_run(const CaseResult* check) {
  if (check == nullptr || check->outcome == Outcome::passed) {
    return "not run";
  }
  if (check->outcome != Outcome::skipped) {
    return check->outcome == Outcome::known ? "known failure"
                                            : std::string(name_of(check->outcome));
  }
  if (check->skip_reason == SkipReason::out_of_memory) {  // Each message has a size of its own.
    return "out of memory";
  }
  const std::string_view message = first_line(check->message);
  return std::string(message.empty() ? "skipped" : message);
}

std::vector<std::vector<const Run*>> runs_by_device(const Result& result) {
  const bool has_discrete_gpu = std::ranges::any_of(result.runs, [](const Run& run) {
    return run.device().kind != DeviceKind::cpu && !run.device().integrated;
  });
  std::map<std::pair<std::string, int>, std::vector<const Run*>> by_device;
  for (const Run& run : result.runs) {
    const DeviceInfo& device = run.device();
    if (!has_discrete_gpu || !device.integrated || run.named) {
      by_device[device.kind == DeviceKind::cpu ? std::pair<std::string, int>()
                                               : std::pair(device.name, device.index)]
          .push_back(&run);
    }
  }
  std::vector<std::vector<const Run*>> groups;
  for (const auto& [device, runs] : by_device) {
    append_all(groups, split_gpu_backends(runs));
  }
  return groups;
}

std::vector<DeviceCoverage> coverage_by_device(const Result& result) {
  const WholeWorkload whole = whole_workload(result.settings);
  if (whole.part.rows.empty()) {
    return {};
  }
  std::vector<DeviceCoverage> all;
  for (const WorkloadStage stage : {WorkloadStage::checked, WorkloadStage::timed}) {
    for (const std::vector<const Run*>& runs : runs_by_device(result)) {
      const ChecksByProblem checks = checks_by_problem(runs, stage);
      bool was_asked = was_due(result, stage);
      Coverage coverage = coverage_of(whole.part, [&](const CountedGemm& row) {
        const CaseResult* check = best_check(checks, whole.ids_of_problem.at(row.problem), stage);
        was_asked = was_asked || check != nullptr;
        return check != nullptr && covers_row(*check, stage) ? "" : why_not_run(check);
      });
      if (was_asked) {
        all.push_back({stage, runs, std::move(coverage)});
      }
    }
  }
  return all;
}

}  // namespace gpuvet
