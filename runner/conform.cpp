#include "runner/conform.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/problem_spelling.h"
#include "results/findings.h"
#include "results/summary.h"
#include "runner/plan.h"

namespace gpuvet {

namespace {

WorkerJob conformance_job(const ConformRequest& request, const Run& run, const Settings& settings,
                          const std::vector<Waiver>& waivers, Timeout timeout) {
  WorkerJob job = job_for("gpuvet-conformance", run, settings, timeout);
  job.arguments.push_back("--tier=" + settings.tier);
  for (const std::string& problem : settings.problems) {
    job.arguments.push_back("--problem=" + problem);
  }
  // Only so that --fail-fast goes on past a known failure.
  for (const Waiver& waiver : waivers) {
    job.arguments.push_back(fmt::format("--known={}={}", waiver.finding, waiver.cases));
  }
  if (!request.call_log.empty()) {
    job.arguments.push_back("--call-log=" + request.call_log);
  }
  if (request.fail_fast) {
    job.arguments.emplace_back("--gtest_fail_fast");
  }
  return job;
}

bool fails_alone(WorkerJob job, const std::string& id) {
  job.arguments.push_back("--gtest_filter=" + id);
  bool failed = false;
  const WorkerEnd end = supervise(job, [&](const Message& message) {
    const auto* result = std::get_if<CaseResult>(&message);
    failed = failed || (result != nullptr && has_failed(*result));
  });
  return failed || end.problem;
}

/// A failure that depends on earlier calls may shrink to a case that passes in a fresh process.
/// So the first findings are run again, and get a wider command if they then pass.
void confirm_replays(const WorkerJob& job, const std::string& filter, Run& run,
                     Progress& progress) {
  constexpr std::size_t most_confirmed = 8;
  std::vector<Finding> findings = findings_of(run);
  findings.resize(std::min(findings.size(), most_confirmed));
  for (const auto& [example, ids] : findings) {
    const std::string smallest = example.replay.empty() ? example.id : example.replay;
    // A death that names no call may be a hang, which would cost a second deadline.
    const bool is_costly = example.finding == finding_class::crash && example.replay.empty();
    progress.update(fmt::format("{}: replaying {}", run.label, smallest));
    if (smallest == filter || is_costly || example.finding.empty() || fails_alone(job, smallest)) {
      continue;
    }
    const bool needs_others = smallest == example.id || !fails_alone(job, example.id);
    for (CaseResult& result : run.cases) {
      if (std::ranges::count(ids, result.id) > 0) {
        result.replay = needs_others ? replay_everything : "";
        if (!example.replay.empty() && example.finding != finding_class::crash) {
          result.cause = result.cause.substr(0, result.cause.find(", with ")) +
                         ", only now and then, or after earlier calls";
        }
      }
    }
  }
}

}  // namespace

void conform(const ConformRequest& request, Timeout timeout, Result& result, Progress& progress) {
  result.settings.tier = name_of(request.tier);
  result.settings.filter = request.filter;
  std::ranges::transform(request.problems, std::back_inserter(result.settings.problems), spell);
  result.settings.replay_flags = request.replay_flags;
  const std::string today = utc_today();
  bool matched = result.runs.empty();
  for (Run& run : result.runs) {
    const std::vector<Waiver> waivers =
        waivers_for(request.waivers, run.target.name, run.rig, today);
    const WorkerJob unfiltered = conformance_job(request, run, result.settings, waivers, timeout);
    WorkerJob job = unfiltered;
    job.arguments.push_back("--gtest_filter=" + request.filter);
    const auto should_stop = [&] {
      return request.fail_fast && count(run.cases, Outcome::failed) > 0;
    };
    const auto sequel = [&] {
      const bool was_known = !run.cases.empty() && run.cases.back().outcome == Outcome::known;
      return should_stop() ? Sequel::stop
             : was_known   ? Sequel::restart_regardless
                           : Sequel::restart;
    };
    std::size_t total = 0;
    const PlanEnd end = supervise_plan(job, run, sequel, [&](const Message& message) {
      if (const auto* plan = std::get_if<message::Plan>(&message)) {
        total = run.cases.size() + plan->ids.size();
      } else if (const auto* step = std::get_if<message::Step>(&message)) {
        progress.update(fmt::format("{}: case {} of {}: {}", run.label,
                                    std::min(run.cases.size() + 1, total), total, step->what));
      } else if (const auto* outcome = std::get_if<CaseResult>(&message)) {
        waive(run.cases.emplace_back(*outcome), waivers);
      } else if (const auto* kernel = std::get_if<KernelRecord>(&message)) {
        add_kernel(run.kernels, *kernel);
      }
    });
    record_plan_end(end, "conformance", run, result);
    confirm_replays(unfiltered, request.filter, run, progress);
    run.waiver_notices =
        review_waivers(request.waivers, run, today, request.filter == "*" && !should_stop());
    if (end.planned > 0 || end.unusable) {
      matched = true;
      progress.finish(fmt::format("{}: {}", run.label, describe_counts(run.cases)));
    }
    if (should_stop()) {
      return;
    }
  }
  if (!matched) {
    throw UsageError(
        fmt::format("no case matches '{}'; `gpuvet-conformance --gtest_list_tests` shows them",
                    request.filter));
  }
}

}  // namespace gpuvet
