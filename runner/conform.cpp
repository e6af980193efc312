#include "runner/conform.h"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "model/config/workload_plan.h"
#include "model/result/findings.h"
#include "results/sequences.h"
#include "results/terminal/summary.h"
#include "runner/supervisor/plan.h"
#include "runner/supervisor/probes.h"
#include "runner/supervisor/scheduler.h"

namespace gpuvet {

namespace {

WorkerJob with_filter(WorkerJob job, const std::string& filter) {
  job.task.framework_arguments = {"--gtest_filter=" + filter};
  if (job.task.config.fail_fast) {
    job.task.framework_arguments.emplace_back("--gtest_fail_fast");
  }
  return job;
}

bool fails_alone(const WorkerJob& job, const std::string& id) {
  bool failed = false;
  const WorkerExit end = supervise(with_filter(job, id), [&](const Message& message) {
    const auto* result = std::get_if<CaseResult>(&message);
    failed = failed || (result != nullptr && has_failed(*result));
  });
  return failed || end.diagnostic;
}

/// Makes a finding replay its whole case, or all cases, because its smallest case passes when run
/// alone.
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
/// So the first few findings are run again, and those that then pass get a wider replay command.
void confirm_replays(const WorkerJob& job, Run& run, Recorder& recorder, Progress& progress) {
  constexpr std::size_t max_confirmed = 8;
  std::vector<Finding> findings = findings_of(run);
  findings.resize(std::min(findings.size(), max_confirmed));
  for (const Finding& finding : findings) {
    const CaseResult& example = finding.example;
    const std::string smallest = example.replay.empty() ? example.id : example.replay;
    // A crash that is waived or names no call may be a hang, and replaying it would cost a
    // deadline.
    const bool is_costly = example.finding == finding_class::crash &&
                           (example.replay.empty() || example.outcome == Outcome::known);
    progress.update(run, std::nullopt, "replaying " + smallest);
    if (smallest == job.task.config.filter || is_costly || example.finding.empty() ||
        fails_alone(job, smallest)) {
      continue;
    }
    const bool needs_others = smallest == example.id || !fails_alone(job, example.id);
    recorder.locked([&] { widen_replays(finding, needs_others, run); });
  }
}

/// A resumed case has one result from each of its workers. The most severe one is kept.
void record_case(const CaseResult& result, std::vector<CaseResult>& cases) {
  if (cases.empty() || cases.back().id != result.id) {
    cases.push_back(result);
  } else {
    merge_into(cases.back(), result);
  }
}

class ConformanceStage {
 public:
  ConformanceStage(const std::vector<Waiver>& waivers, Recorder& recorder, Progress& progress)
      : config_(recorder.result().settings),
        all_waivers_(waivers),
        recorder_(recorder),
        progress_(progress) {}

  /// Returns false if the filter matched no case.
  bool run() {
    Result& result = recorder_.result();
    std::vector<Run*> runs;
    std::ranges::transform(result.runs, std::back_inserter(runs), [](Run& run) { return &run; });
    jobs_ = max_concurrent_runs(runs, result.settings.jobs);
    // Every target checks the workload before any starts on the built-in suites, which could use
    // up a time limit.
    if (!config_.workload.rows.empty()) {
      for_each(runs, &ConformanceStage::check_workload);
    }
    for_each(runs, &ConformanceStage::check);
    return has_matched_ || runs.empty();
  }

 private:
  void for_each(const std::vector<Run*>& runs, void (ConformanceStage::*step)(Run&)) {
    for_each_run(runs, jobs_, [&](Run& run) {
      try {
        if (!is_cancelled_) {
          (this->*step)(run);
        }
      } catch (const Cancelled&) {
        progress_.finish(run, "stopped by --fail-fast");
      }
    });
  }

  WorkerJob job_of(const Run& run) const {
    WorkerJob job = with_filter(job_for("gpuvet-conformance", run, config_), config_.filter);
    job.task.waivers = waivers_for(all_waivers_, run.target.name, run.device_stack, today_);
    job.task.workers_on_host = jobs_;
    return job;
  }

  void check_workload(Run& run) {
    WorkerJob job = job_of(run);
    job.task.config.suite = workload_suite;
    const PlanEnd end = run_cases(job, run);
    if (should_stop(run)) {
      finish(end, run);
    }
  }

  /// Runs the cases that the run does not have yet.
  void check(Run& run) {
    WorkerJob job = job_of(run);
    job.task.skip = transformed(run.cases, &CaseResult::id);
    finish(run_cases(job, run), run);
  }

  PlanEnd run_cases(const WorkerJob& job, Run& run) {
    const auto restart_policy = [&] {
      const bool was_known = !run.cases.empty() && run.cases.back().outcome == Outcome::known;
      return should_stop(run) ? RestartPolicy::stop
             : was_known      ? RestartPolicy::restart_regardless
                              : RestartPolicy::restart;
    };
    std::size_t total = 0;
    PlanEnd end = supervise_plan(job, run, restart_policy, [&](const Message& message) {
      if (is_cancelled_ && !should_stop(run)) {
        throw Cancelled();
      }
      if (const auto* plan = std::get_if<message::Plan>(&message)) {
        total = run.cases.size() + plan->ids.size();
      } else if (const auto* step = std::get_if<message::Step>(&message)) {
        progress_.update(run, fraction_done(run.cases.size(), total),
                         fmt::format("case {} of {}: {}", std::min(run.cases.size() + 1, total),
                                     total, step->what));
      } else if (const auto* outcome = std::get_if<CaseResult>(&message)) {
        add_case(*outcome, job.task.waivers, run);
      } else {
        recorder_.locked([&] { record_common_message(message, run); });
      }
    });
    recorder_.locked([&] { record_plan_end(end, "conformance", run, recorder_.result()); });
    return end;
  }

  void finish(const PlanEnd& end, Run& run) {
    const WorkerJob job = job_of(run);
    confirm_replays(job, run, recorder_, progress_);
    identify_card(job.task, run);
    recorder_.locked([&] {
      run.waiver_notices =
          review_waivers(all_waivers_, run, today_, config_.filter == "*" && !should_stop(run));
    });
    if (end.planned > 0 || end.unusable || !run.cases.empty()) {
      has_matched_ = true;
      progress_.finish(run, describe_counts(run.cases));
    }
    if (should_stop(run)) {
      is_cancelled_ = true;
    }
  }

  /// Reads the serial number for a finding, if the survey has not. After a crash or a hang, another
  /// process could cost a whole deadline.
  void identify_card(WorkerTask task, Run& run) {
    if (config_.command == Cmd::conform && run.device().kind == DeviceKind::gpu &&
        count(run.cases, Outcome::failed) > 0 &&
        std::ranges::count(run.cases, finding_class::crash, &CaseResult::finding) == 0) {
      task.read_setup = true;
      const CardState card = probe_target(task).card;
      recorder_.locked([&] { run.card = card; });
    }
  }

  void add_case(CaseResult outcome, const std::vector<Waiver>& waivers, Run& run) {
    waive(outcome, waivers);
    recorder_.locked([&] { record_case(outcome, run.cases); });
    if (outcome.outcome != Outcome::failed) {
      return recorder_.checkpoint();
    }
    is_cancelled_ = config_.fail_fast;
    recorder_.checkpoint_failure();
  }

  bool should_stop(const Run& run) const {
    return config_.fail_fast && count(run.cases, Outcome::failed) > 0;
  }

  const RunConfig& config_;
  const std::vector<Waiver>& all_waivers_;
  Recorder& recorder_;
  Progress& progress_;
  std::string today_ = utc_today();
  int jobs_ = 1;
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<bool> has_matched_ = false;
};

}  // namespace

void conform(const std::vector<Waiver>& waivers, Recorder& recorder, Progress& progress) {
  if (!ConformanceStage(waivers, recorder, progress).run()) {
    throw UsageError(
        fmt::format("no case matches '{}'; `gpuvet-conformance --gtest_list_tests` shows them",
                    recorder.result().settings.filter));
  }
}

}  // namespace gpuvet
