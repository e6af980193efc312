#include "results/verdict/verdict.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/hardware.h"
#include "results/compare/comparison.h"
#include "results/sequences.h"
#include "results/verdict/comparison_issues.h"
#include "results/verdict/ggml_coverage.h"
#include "results/verdict/workload_issues.h"

namespace gpuvet {
namespace {

ExitCode exit_code_of(Cause cause) {
  switch (cause) {
    case Cause::failure:
    case Cause::regression: return ExitCode::finding;
    case Cause::unusable:
    case Cause::unsupported:
    case Cause::no_baseline: return ExitCode::unavailable;
    default: return ExitCode::incomplete;
  }
}

/// The causes stored in a conclusion. Earlier releases stored none, so the exit code decides.
std::vector<Cause> causes_of(const Conclusion& conclusion) {
  std::vector<Cause> causes;
  for (const auto& [cause, name] : names_of(Cause{})) {
    if (std::ranges::count(conclusion.causes, name) > 0) {
      causes.push_back(cause);
    }
  }
  const auto code = static_cast<ExitCode>(conclusion.exit_code);
  if (causes.empty() && code != ExitCode::ok) {
    causes = {code == ExitCode::unavailable  ? Cause::no_baseline
              : code == ExitCode::incomplete ? Cause::not_comparable
                                             : Cause::regression};
  }
  return causes;
}

std::string describe_devices(const std::vector<Run>& runs) {
  const std::size_t gpus = count_gpus(runs);
  const bool has_cpu = std::ranges::any_of(
      runs, [](const Run& run) { return run.device().kind == DeviceKind::cpu; });
  return gpus == 0 ? "CPU only" : count_of(gpus, "GPU") + (has_cpu ? " and the CPU" : "");
}

/// Only CUDA and ROCm targets check a card, so a pass of other targets says nothing about it.
std::string describe_missing_health(const Result& result) {
  if (result.settings.command != Cmd::run || count_gpus(result.runs) == 0 ||
      std::ranges::any_of(result.runs, [](const Run& run) { return !run.health.empty(); })) {
    return "";
  }
  return std::ranges::any_of(result.runs, &Run::is_ggml)
             ? "; no health checks, which ggml's backends cannot run"
             : "; no health checks, which need a CUDA or ROCm target";
}

std::string describe_load(const std::vector<Run>& runs) {
  std::size_t calls = 0;  // Unsigned, because the counts in a file may be huge.
  for (const Run& run : runs) {
    for (const LoadRecord& load : run.health.loads) {
      calls += load.calls;
    }
  }
  return calls > 0 ? count_of(calls, "call") + " under load" : "";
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
      if (speed.upper_bound && speed.inconclusive_reason == InconclusiveReason::none &&
          !is_too_noisy) {
        coverage.largest_ratio = std::max(coverage.largest_ratio, speed.upper_bound);
      } else {
        ++coverage.unjudged;
      }
    }
  }
  return coverage;
}

}  // namespace

bool Verdict::has(Cause cause) const {
  return std::ranges::count(issues, cause, &Issue::cause) > 0;
}

Verdict decide(std::vector<Issue> issues, std::string coverage) {
  if (issues.empty()) {
    return {ExitCode::ok, std::move(coverage)};
  }
  std::ranges::stable_sort(issues, {}, &Issue::cause);
  std::vector<std::string> texts;
  for (const Issue& issue : issues) {
    append_new(texts, issue.text);
  }
  return {exit_code_of(issues.front().cause), join(texts, "; "), std::move(issues)};
}

std::string describe_coverage(const std::vector<Run>& runs, const Comparison* comparison) {
  std::set<std::string> targets;
  std::set<std::string> types;
  std::map<Outcome, std::size_t> outcomes;
  std::set<std::string> unknown;
  for (const Run& run : runs) {
    for (const CaseResult& check : all_checks(run)) {
      if (check.skip_reason == SkipReason::unknown) {
        unknown.insert(check.id.substr(std::min(check.id.size(), health_case::prefix.size())));
        continue;
      }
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

  std::string text = comma_list(
      {runs.empty() || runs.front().device().name.empty() ? "" : describe_devices(runs),
       count_of(targets.size(), "target"), types.empty() ? "" : count_of(types.size(), "type"),
       count_of(outcomes[Outcome::passed], "check"), describe_load(runs)});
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
  add_gap(unknown.size(), "health unknown: " + join({unknown.begin(), unknown.end()}, ", "));
  return text + describe_declined_calls(runs);
}

Verdict verdict_of(const Result& result, const Comparison* comparison) {
  std::vector<Issue> issues = find_issues(result);
  if (comparison != nullptr) {
    append_all(issues, find_issues(*comparison));
  }
  return decide(std::move(issues),
                describe_coverage(result.runs, comparison) + describe_workload_coverage(result) +
                    describe_missing_health(result) + describe_compared_backend(result) +
                    describe_unusable_backends(result) + describe_warnings(result));
}

std::string describe_warnings(const Result& result) {
  const auto warnings = std::ranges::count_if(result.unusable, &UnusableTarget::is_warning);
  return warnings > 0 ? fmt::format("; {} of a missing GPU", count_of(warnings, "warning")) : "";
}

Conclusion to_conclusion(const Verdict& verdict) {
  Conclusion conclusion{static_cast<int>(verdict.code), verdict.reason};
  for (const Issue& issue : verdict.issues) {
    append_new(conclusion.causes, std::string(name_of(issue.cause)));
  }
  return conclusion;
}

Verdict stored_verdict(const Result& result) {
  const Conclusion& conclusion = result.conclusion;
  if (conclusion.empty()) {
    return verdict_of(result);
  }
  std::vector<Issue> issues = find_issues(result);
  if (conclusion.exit_code != 0) {  // The stored reason already includes these issues' text.
    for (Issue& issue : issues) {
      issue.text = conclusion.reason;
    }
  }
  for (const Cause cause : causes_of(conclusion)) {
    issues.push_back({cause, conclusion.reason});
  }
  return decide(std::move(issues), conclusion.reason);
}

std::string_view verdict_word(const Verdict& verdict) {
  switch (verdict.code) {
    case ExitCode::ok: return "PASS";
    case ExitCode::unavailable: return "UNAVAILABLE";
    case ExitCode::incomplete: return "INCOMPLETE";
    default: return "FAIL";
  }
}

std::string describe(const Verdict& verdict, bool simulated) {
  return fmt::format("{}{}: {}", verdict_word(verdict), simulated ? " (simulated)" : "",
                     verdict.reason);
}

}  // namespace gpuvet
