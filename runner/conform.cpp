#include "runner/conform.h"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "model/problem_id.h"
#include "model/result/findings.h"
#include "results/terminal/summary.h"
#include "runner/supervisor/plan.h"
#include "runner/supervisor/scheduler.h"

namespace gpuvet {

namespace {

WorkerJob conformance_job(const ConformRequest& request, const Run& run, const Settings& settings,
                          const std::vector<Waiver>& waivers, Timeout timeout) {
  WorkerJob job = job_for("gpuvet-conformance", run, settings, timeout);
  job.arguments.push_back("--tier=" + settings.tier);
  for (const std::string& problem : settings.problems) {
    job.arguments.push_back("--problem=" + problem);
  }
  for (const Waiver& waiver : waivers) {
    job.arguments.push_back("--known=" + to_waiver_file(waiver));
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

/// For a finding whose smallest case passes in a fresh process.
void widen_replays(const Finding& finding, bool needs_other_cases, Run& run) {
  const auto& [example, ids] = finding;
  for (CaseResult& result : run.cases) {
    if (std::ranges::count(ids, result.id) > 0) {
      result.replay = needs_other_cases ? replay_everything : "";
      if (!example.replay.empty() && example.finding != finding_class::crash) {
        result.cause = result.cause.substr(0, result.cause.find(", with ")) +
                       ", only now and then, or after earlier calls";
      }
    }
  }
}

/// A failure that depends on earlier calls may shrink to a case that passes in a fresh process.
/// So the first findings are run again, and get a wider command if they then pass.
void confirm_replays(const WorkerJob& job, const std::string& filter, Run& run, Recorder& recorder,
                     Progress& progress) {
  constexpr std::size_t most_confirmed = 8;
  std::vector<Finding> findings = findings_of(run);
  findings.resize(std::min(findings.size(), most_confirmed));
  for (const Finding& finding : findings) {
    const CaseResult& example = finding.example;
    const std::string smallest = example.replay.empty() ? example.id : example.replay;
    // A death that is known or names no call may be a hang, which would cost a second deadline.
    const bool is_costly = example.finding == finding_class::crash &&
                           (example.replay.empty() || example.outcome == Outcome::known);
    progress.update(fmt::format("{}: replaying {}", run.label, smallest));
    if (smallest == filter || is_costly || example.finding.empty() || fails_alone(job, smallest)) {
      continue;
    }
    const bool needs_others = smallest == example.id || !fails_alone(job, example.id);
    recorder.locked([&] { widen_replays(finding, needs_others, run); });
  }
}

/// A resumed case has a result from each of its workers, of which the gravest stands.
void record_case(const CaseResult& result, std::vector<CaseResult>& cases) {
  if (cases.empty() || cases.back().id != result.id) {
    cases.push_back(result);
  } else {
    merge_into(cases.back(), result);
  }
}

/// With --fail-fast, ends a worker once another has failed.
struct Cancelled : std::exception {};

class ConformanceStage {
 public:
  ConformanceStage(const ConformRequest& request, Timeout timeout, Recorder& recorder,
                   Progress& progress)
      : request_(request), timeout_(timeout), recorder_(recorder), progress_(progress) {}

  /// False if the filter matched no case.
  bool run() {
    Result& result = recorder_.result();
    std::vector<Run*> runs;
    std::ranges::transform(result.runs, std::back_inserter(runs), [](Run& run) { return &run; });
    jobs_ = most_at_once(runs, result.settings.jobs);
    for_each_run(runs, jobs_, [this](Run& run) {
      try {
        if (!is_cancelled_) {
          check(run);
        }
      } catch (const Cancelled&) {
        progress_.finish(fmt::format("{}: stopped by --fail-fast", run.label));
      }
    });
    return has_matched_ || runs.empty();
  }

 private:
  void check(Run& run) {
    const std::vector<Waiver> waivers =
        waivers_for(request_.waivers, run.target.name, run.device_stack, today_);
    WorkerJob unfiltered =
        conformance_job(request_, run, recorder_.result().settings, waivers, timeout_);
    unfiltered.arguments.push_back(fmt::format("--jobs={}", jobs_));
    WorkerJob job = unfiltered;
    job.arguments.push_back("--gtest_filter=" + request_.filter);

    const auto sequel = [&] {
      const bool was_known = !run.cases.empty() && run.cases.back().outcome == Outcome::known;
      return should_stop(run) ? RestartPolicy::stop
             : was_known      ? RestartPolicy::restart_regardless
                              : RestartPolicy::restart;
    };
    std::size_t total = 0;
    const PlanEnd end = supervise_plan(job, run, sequel, [&](const Message& message) {
      if (is_cancelled_ && !should_stop(run)) {
        throw Cancelled();
      }
      if (const auto* plan = std::get_if<message::Plan>(&message)) {
        total = run.cases.size() + plan->ids.size();
      } else if (const auto* step = std::get_if<message::Step>(&message)) {
        progress_.update(fmt::format("{}: case {} of {}: {}", run.label,
                                     std::min(run.cases.size() + 1, total), total, step->what));
      } else if (const auto* outcome = std::get_if<CaseResult>(&message)) {
        add_case(*outcome, waivers, run);
      } else {
        recorder_.locked([&] { take_common(message, run); });
      }
    });
    recorder_.locked([&] { record_plan_end(end, "conformance", run, recorder_.result()); });
    confirm_replays(unfiltered, request_.filter, run, recorder_, progress_);
    recorder_.locked([&] {
      run.waiver_notices = review_waivers(request_.waivers, run, today_,
                                          request_.filter == "*" && !should_stop(run));
    });
    if (end.planned > 0 || end.unusable) {
      has_matched_ = true;
      progress_.finish(fmt::format("{}: {}", run.label, describe_counts(run.cases)));
    }
    if (should_stop(run)) {
      is_cancelled_ = true;
    }
  }

  void add_case(CaseResult outcome, const std::vector<Waiver>& waivers, Run& run) {
    waive(outcome, waivers);
    recorder_.locked([&] { record_case(outcome, run.cases); });
    if (outcome.outcome != Outcome::failed) {
      return recorder_.checkpoint();
    }
    is_cancelled_ = request_.fail_fast;
    recorder_.checkpoint_failure();
  }

  bool should_stop(const Run& run) const {
    return request_.fail_fast && count(run.cases, Outcome::failed) > 0;
  }

  const ConformRequest& request_;
  Timeout timeout_;
  Recorder& recorder_;
  Progress& progress_;
  std::string today_ = utc_today();
  int jobs_ = 1;
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<bool> has_matched_ = false;
};

}  // namespace

void conform(const ConformRequest& request, Timeout timeout, Recorder& recorder,
             Progress& progress) {
  Settings& settings = recorder.result().settings;
  settings.tier = name_of(request.tier);
  settings.filter = request.filter;
  std::ranges::transform(request.problems, std::back_inserter(settings.problems), problem_id);
  settings.replay_flags = request.replay_flags;
  if (!ConformanceStage(request, timeout, recorder, progress).run()) {
    throw UsageError(
        fmt::format("no case matches '{}'; `gpuvet-conformance --gtest_list_tests` shows them",
                    request.filter));
  }
}

}  // namespace gpuvet
