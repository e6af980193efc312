#include "runner/supervisor/plan.h"

#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "runner/supervisor/stop.h"

namespace gpuvet {
namespace {

/// These limits keep a stack that dies in every case from costing a restart or a deadline for each.
constexpr int max_restarts = 8;
constexpr int max_hangs = 2;
/// Thousands of one case's problems may crash under a waiver, and each crash costs a new worker.
constexpr Seconds time_for_restarts_in_a_case{60};

struct ResumedCase {
  std::string id;
  int restarts = 0;
  Stopwatch since_first_restart;
};

class PlanRunner {
 public:
  PlanRunner(const Run& run, const MessageHandler& handler) : run_(run), handler_(handler) {}

  PlanEnd run(const WorkerJob& job, const std::function<RestartPolicy()>& restart_policy) {
    try {
      run_workers(job, restart_policy);
    } catch (const Stopped&) {
      end_.stop = std::current_exception();
    }
    return end_;
  }

 private:
  void run_workers(const WorkerJob& job, const std::function<RestartPolicy()>& restart_policy) {
    int hangs = 0;
    for (int restarts = 0;;) {
      WorkerJob attempt = job;
      attempt.task.resume_after = last_done_;
      attempt.task.resumption = std::exchange(resumption_, {});
      reached_cases_ = false;
      const WorkerExit end = supervise(attempt, [&](const Message& message) { handle(message); });
      if (end.diagnostic) {
        record(end);
      }
      const bool is_known = restart_policy() == RestartPolicy::restart_regardless;
      if (end.in_flight.next_problem && (is_known || end.wants_restart)) {
        resume_last_case(*end.in_flight.next_problem);
      }
      if (!is_known) {
        ++restarts;
        hangs += end.diagnostic && end.diagnostic->code == diagnostic_code::timed_out ? 1 : 0;
      }
      if (end_.unusable) {
        give_up("not run: the target became unusable");
      } else if (!end.diagnostic && !end.wants_restart) {
        give_up("not run: the worker left it out");
      } else if (restart_policy() == RestartPolicy::stop) {
        give_up("not run, by --fail-fast");
      } else if (restarts >= max_restarts || hangs >= max_hangs) {
        end_.gave_up = !pending_.empty();
        give_up(fmt::format("not run: given up after {} workers failed", restarts));
      }
      if (pending_.empty()) {
        return;
      }
    }
  }

  void handle(const Message& message) {
    if (const auto* plan = std::get_if<message::Plan>(&message)) {
      pending_.assign(plan->ids.begin(), plan->ids.end());
      end_.planned = std::max(end_.planned, pending_.size());
    } else if (const auto* loaded = std::get_if<message::Loaded>(&message)) {
      end_.unusable = check_same_stack(run_, loaded->device_stacks);
    } else if (const auto* step = std::get_if<message::Step>(&message)) {
      reached_cases_ = reached_cases_ || step->is_case;
    } else if (const auto* result = std::get_if<CaseResult>(&message)) {
      mark_done(result->id);
    } else if (const auto* measured = std::get_if<message::Measured>(&message)) {
      mark_done(measured->measurement.check.id);
    }
    if (!end_.unusable) {
      handler_(message);
    }
  }

  void mark_done(const std::string& id) {
    std::erase(pending_, id);
    done_before_last_ = std::exchange(last_done_, id);
  }

  void resume_last_case(std::int64_t next_problem) {
    if (resumed_.id != last_done_) {
      resumed_ = {last_done_};
    }
    resumption_ = {next_problem, ++resumed_.restarts,
                   resumed_.since_first_restart.elapsed() > time_for_restarts_in_a_case};
    pending_.push_front(std::exchange(last_done_, done_before_last_));
  }

  void record(const WorkerExit& end) {
    if (!end.case_in_flight.empty()) {
      handle(CaseResult{.id = end.case_in_flight,
                        .outcome = Outcome::failed,
                        .message = death_message(*end.diagnostic),
                        .finding = finding_class::crash,
                        .replay = end.in_flight.replay,
                        .gemm_type = end.in_flight.gemm_type,
                        .requested = end.in_flight.requested});
    } else if (end.died && reached_cases_) {
      end_.failure_at_exit = death_message(*end.diagnostic);
    } else {
      end_.unusable = end.diagnostic;
    }
  }

  void give_up(const std::string& reason) {
    for (const std::string& id : std::exchange(pending_, {})) {
      handler_(skipped_case(id, SkipReason::not_run, reason));
    }
  }

  const Run& run_;
  const MessageHandler& handler_;
  std::deque<std::string> pending_;
  std::string last_done_;
  std::string done_before_last_;
  ResumedCase resumed_;
  Resumption resumption_;  // For the next worker.
  bool reached_cases_ = false;
  PlanEnd end_;
};

}  // namespace

std::string death_message(const Diagnostic& diagnostic) {
  std::vector<std::string> lines{diagnostic.cause};
  lines.insert(lines.end(), diagnostic.details.begin(), diagnostic.details.end());
  return join(lines, "\n");
}

std::optional<Diagnostic> check_same_stack(const Run& run, const std::vector<DeviceStack>& loaded) {
  if (std::ranges::any_of(loaded, [&](const DeviceStack& device_stack) {
        return device_stack.device.index == run.device_stack.device.index &&
               device_stack.device.uuid == run.device_stack.device.uuid &&
               device_stack.stack == run.device_stack.stack;
      })) {
    return std::nullopt;
  }
  return Diagnostic{diagnostic_code::init_failed, "the device or its stack changed during the run",
                    "run again when no update or reset is in progress"};
}

WorkerJob job_for(std::string program, const Run& run, const RunConfig& config) {
  WorkerJob job{std::move(program), {config, run.target}};
  job.task.config.device = std::to_string(run.device_stack.device.index);
  job.task.config.require.clear();  // The survey has checked the requirements.
  return job;
}

PlanEnd supervise_plan(const WorkerJob& job, const Run& run,
                       const std::function<RestartPolicy()>& restart_policy,
                       const MessageHandler& handler) {
  return PlanRunner(run, handler).run(job, restart_policy);
}

void record_common_message(const Message& message, Run& run) {
  if (const auto* kernel = std::get_if<KernelRecord>(&message)) {
    add_kernel(run.kernels, *kernel);
  } else if (const auto* note = std::get_if<message::Note>(&message)) {
    append_new(run.notes, note->text);
  }
}

void record_plan_end(const PlanEnd& end, std::string_view stage, Run& run, Result& result) {
  const std::string id = fmt::format("{}{}", stage, exit_case_suffix);
  if (end.failure_at_exit && std::ranges::count(run.cases, id, &CaseResult::id) == 0) {
    run.cases.push_back({id, Outcome::failed, *end.failure_at_exit, finding_class::crash});
  }
  if (end.gave_up && count(all_checks(run), Outcome::failed) == 0) {
    run.cases.push_back({id, Outcome::failed, "the device kept dying, so cases were left unrun",
                         finding_class::crash});
  }
  if (end.unusable) {
    const UnusableTarget unusable{run.target, true, *end.unusable};
    if (std::ranges::count(result.unusable, unusable) == 0) {
      result.unusable.push_back(unusable);
    }
  }
  if (end.stop) {
    std::rethrow_exception(end.stop);
  }
}

}  // namespace gpuvet
