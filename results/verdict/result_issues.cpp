
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/problem_id.h"
#include "model/result/hardware.h"
#include "results/sequences.h"
#include "results/verdict/verdict.h"
#include "results/verdict/workload_issues.h"
#include "results/workload/allowance.h"
#include "results/workload/coverage.h"
#include "results/workload/labels.h"

namespace gpuvet {
namespace {

using Checks = std::vector<const CaseResult*>;

/// The checks of a set of runs. A requested piece of work is done if any of the runs did it.
struct RunChecks {
  std::vector<std::string> labels;
  Checks cases;
  Checks timings;
  Checks health;
  bool is_one_target = false;  // If true, work that is not applicable is not required.

  void add(const Run& run) {
    labels.push_back(run.label);
    append_all(cases, transformed(run.cases, [](auto& check) { return &check; }));
    append_all(timings, transformed(run.measurements, [](auto& timing) { return &timing.check; }));
    append_all(health, transformed(run.health.checks, [](auto& check) { return &check; }));
  }
};

/// The targets on one device share the work, as cuBLAS and cuBLASLt share the data types. A target
/// that the user named must also do all the work that is applicable to it.
std::vector<RunChecks> sets_of_checks(const Result& result) {
  std::vector<RunChecks> sets;
  for (const Run& run : result.runs) {
    if (run.named) {
      sets.emplace_back(RunChecks{.is_one_target = true}).add(run);
    }
  }
  for (const std::vector<const Run*>& runs : runs_by_device(result)) {
    RunChecks& shared = sets.emplace_back();
    for (const Run* run : runs) {
      shared.add(*run);
    }
  }
  return sets;
}

bool was_judged(const CaseResult* check) {
  return check->outcome == Outcome::passed || has_failed(*check);
}

/// A waiver excuses a failure, but a failed timing still has no time.
bool has_time(const CaseResult* check) {
  return check->outcome == Outcome::passed;
}

/// The problem that the user asked this check to cover, or "".
std::string requested_problem(const CaseResult& check) {
  return !check.requested.empty() && check.id.starts_with(gemm_prefix)
             ? check.id.substr(gemm_prefix.size())
             : check.requested;
}

/// Explains why none of `checks` did its work. Precondition: `checks` is not empty.
Issue issue_of_undone(const Checks& checks, const std::string& what) {
  const auto applicable = std::ranges::find_if(checks, &CaseResult::is_applicable);
  const CaseResult& example = applicable != checks.end() ? **applicable : *checks.front();
  const bool is_undone = example.outcome == Outcome::advisory ||
                         example.outcome == Outcome::known ||
                         example.skip_reason == SkipReason::out_of_memory ||
                         example.skip_reason == SkipReason::not_run;
  return {is_undone ? Cause::not_run : Cause::unsupported,
          fmt::format("{} ({}{})", what, example.outcome == Outcome::known ? "known failure: " : "",
                      first_line(example.message))};
}

/// Returns an issue if a requested shape or type did not run, or if the stage checked nothing.
std::optional<Issue> stage_issue(const Checks& checks, std::string_view stage,
                                 const std::string& where, bool is_one_target,
                                 const RunConfig& settings,
                                 bool (*meets_request)(const CaseResult*) = was_judged) {
  Checks gemms;
  std::map<std::string, Checks> by_request;
  for (const CaseResult* check : checks) {
    if (!check->gemm_type.empty()) {
      gemms.push_back(check);
    }
    if (!check->requested.empty() && (check->is_applicable() || !is_one_target)) {
      by_request[check->requested].push_back(check);
    }
  }
  std::erase_if(by_request, [&](const auto& entry) {
    return std::ranges::any_of(entry.second, meets_request);
  });
  std::set<std::string> missing;
  for (const auto& [request, its_checks] : by_request) {
    for (const CaseResult* check : its_checks) {
      missing.insert(requested_problem(*check));
    }
  }
  if (!missing.empty() && !is_negligible(missing, settings)) {
    const auto& [first, its_checks] = *by_request.begin();
    const std::size_t more = by_request.size() - 1;
    return issue_of_undone(
        its_checks,
        fmt::format("{}{} asked for, but not {} on {}", short_id(first),
                    more > 0 ? fmt::format(" and {} more were", more) : " was", stage, where));
  }
  // If there are GEMMs, one of them must run: probes and driver checks are no substitute.
  const Checks& essential = gemms.empty() ? checks : gemms;
  if (essential.empty() || std::ranges::any_of(essential, was_judged)) {
    return std::nullopt;
  }
  return issue_of_undone(essential, fmt::format("nothing was {} on {}", stage, where));
}

/// The run's checks that gpuvet did not get to, without a workload's negligible rows.
std::vector<CaseResult> checks_not_run(const Run& run, const RunConfig& settings) {
  std::vector<CaseResult> undone = all_checks(run);
  std::erase_if(undone, [](const auto& one) { return one.skip_reason != SkipReason::not_run; });
  std::set<std::string> problems;
  std::ranges::transform(undone, std::inserter(problems, problems.end()), requested_problem);
  return undone.empty() || is_negligible(problems, settings) ? std::vector<CaseResult>() : undone;
}

void find_missing_work(const Result& result, std::vector<Issue>& issues) {
  for (const auto& [labels, cases, timings, health, is_one_target] : sets_of_checks(result)) {
    const std::string where = join(labels, " or ");
    const bool needs_times = !is_one_target && !result.settings.workload.rows.empty();
    // Beside other stages, the load is gpuvet's choice and a library may decline it.
    const bool is_only_health = cases.empty() && timings.empty();
    if (is_only_health && health.empty()) {
      issues.push_back({Cause::unsupported, "nothing ran on " + where});
    }
    for (const std::optional<Issue>& issue :
         {stage_issue(cases, "checked", where, is_one_target, result.settings),
          stage_issue(timings, "timed", where, is_one_target, result.settings,
                      needs_times ? has_time : was_judged),
          stage_issue(is_only_health ? health : Checks{}, "run under load", where, is_one_target,
                      {})}) {
      if (issue) {
        issues.push_back(*issue);
      }
    }
  }
  for (const Run& run : result.runs) {
    const auto load = std::ranges::find(run.health.checks, health_case::load, &CaseResult::id);
    if (load != run.health.checks.end() && load->outcome == Outcome::known && run.cases.empty()) {
      issues.push_back({Cause::not_run, "a known failure ended the load early on " + run.label});
    }
    std::vector<CaseResult> undone = checks_not_run(run, result.settings);
    // A conformance problem may be too large for a card, but a health check never is.
    std::ranges::copy_if(run.health.checks, std::back_inserter(undone), [](const CaseResult& one) {
      return one.skip_reason == SkipReason::out_of_memory;
    });
    if (!undone.empty()) {
      issues.push_back(
          {Cause::not_run, fmt::format("{} not run on {} ({})", count_of(undone.size(), "case"),
                                       run.label, first_line(undone.front().message))});
    }
  }
}

/// Few CPU libraries have the 16-bit and 8-bit types of a workload from a GPU.
bool needs_f32(const Result& result) {
  const RunConfig& settings = result.settings;
  return settings.dtypes.empty() && count_gpus(result.runs) == 0 &&
         std::ranges::none_of(result.runs, &Run::is_ggml) &&
         std::ranges::any_of(coverage_by_device(result), [](const DeviceCoverage& device) {
           return std::ranges::any_of(device.coverage.gaps, [](const Gap& gap) {
             return std::ranges::any_of(gap.rows, [](const CountedGemm& row) {
               return !is_f32_or_f64(parse_problem(row.problem).dtype);
             });
           });
         });
}

std::string health_failures(const Run& run) {
  std::vector<std::string> causes;
  for (const CaseResult& check : run.health.checks) {
    if (check.outcome == Outcome::failed) {
      append_new(causes, check.cause.empty() ? check.id + " failed" : check.cause);
    }
  }
  return join(causes, ", ");
}

}  // namespace

std::vector<Issue> find_issues(const Result& result) {
  std::vector<Issue> issues;
  std::vector<std::string> missing;
  for (const UnusableTarget& unusable : result.unusable) {
    const std::string name = to_string(unusable.target);
    if (unusable.required) {
      append_new(missing, name);
    } else if (unusable.failed && is_missing_gpu(unusable.diagnostic)) {
      issues.push_back({Cause::failure, "a GPU is present, but its driver does not list it"});
    } else if (unusable.is_finding()) {
      issues.push_back({Cause::failure, fmt::format("{} is installed but does not work ({})", name,
                                                    unusable.diagnostic.code)});
    }
  }
  if (!missing.empty()) {
    issues.push_back({Cause::unusable, "required but unusable: " + join(missing, ", ")});
  }
  for (const Run& run : result.runs) {
    if (const std::size_t failures = count(library_checks(run), Outcome::failed); failures > 0) {
      issues.push_back(
          {Cause::failure, fmt::format("{} on {}", count_of(failures, "failure"), run.label)});
    }
    if (const std::string causes = health_failures(run); !causes.empty()) {
      issues.push_back(
          {Cause::failure, fmt::format("{} failed a health check ({})", run.label, causes)});
    }
  }
  if (!result.incomplete.empty()) {
    issues.push_back({Cause::stopped, result.incomplete});
  }
  if (issues.empty()) {  // Any earlier issue already explains the missing work.
    if (result.runs.empty()) {
      issues.push_back({Cause::unusable, "no target is usable"});
    }
    find_missing_work(result, issues);
    if (std::ranges::count(issues, Cause::unsupported, &Issue::cause) > 0 && needs_f32(result)) {
      const bool takes_dtype = !result.settings.shape_set.empty();
      issues.push_back(
          {Cause::unsupported, fmt::format("to run the workload in f32, {} --dtype f32",
                                           takes_dtype ? "add" : "use `gpuvet run` with")});
    }
  }
  append_all(issues, find_workload_issues(result));
  return issues;
}

}  // namespace gpuvet
