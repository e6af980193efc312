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

/// A stack that dies in every case must not cost a fresh start, or a deadline, for each.
constexpr int most_restarts = 8;
constexpr int most_hangs = 2;
/// Thousands of one case's problems may crash under a waiver, and each costs a fresh worker.
constexpr Seconds time_for_restarts_in_a_case{60};

struct ResumedCase {
  std::string id;
  int restarts = 0;
  Stopwatch since_first_restart;
};

class PlanRunner {
 public:
  PlanRunner(const Run& run, const Listener& listen) : run_(run), listen_(listen) {}

  PlanEnd run(const WorkerJob& job, const std::function<RestartPolicy()>& sequel) {
    try {
      run_workers(job, sequel);
    } catch (const Stopped&) {
      end_.stop = std::current_exception();
    }
    return end_;
  }

 private:
  void run_workers(const WorkerJob& job, const std::function<RestartPolicy()>& sequel) {
    int hangs = 0;
    for (int restarts = 0;;) {
      WorkerJob attempt = job;
      if (!last_done_.empty()) {
        attempt.arguments.push_back("--resume-after=" + last_done_);
      }
      append_all(attempt.arguments, std::exchange(resumption_flags_, {}));
      reached_cases_ = false;
      const WorkerEnd end = supervise(attempt, [&](const Message& message) { take(message); });
      if (end.problem) {
        record(end);
      }
      const bool is_known = sequel() == RestartPolicy::restart_regardless;
      if (end.in_flight.next_problem && (is_known || end.wants_restart)) {
        resume_last_case(*end.in_flight.next_problem);
      }
      if (!is_known) {
        ++restarts;
        hangs += end.problem && end.problem->code == diagnostic_code::timed_out ? 1 : 0;
      }
      if (end_.unusable) {
        give_up("not run: the target became unusable");
      } else if (!end.problem && !end.wants_restart) {
        give_up("not run: the worker left it out");
      } else if (sequel() == RestartPolicy::stop) {
        give_up("not run, by --fail-fast");
      } else if (restarts >= most_restarts || hangs >= most_hangs) {
        end_.gave_up = !pending_.empty();
        give_up(fmt::format("not run: given up after {} workers failed", restarts));
      }
      if (pending_.empty()) {
        return;
      }
    }
  }

  void take(const Message& message) {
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
      listen_(message);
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
    resumption_flags_ = {fmt::format("--first-problem={}", next_problem),
                         fmt::format("--restarts={}", ++resumed_.restarts)};
    if (resumed_.since_first_restart.elapsed() > time_for_restarts_in_a_case) {
      resumption_flags_.emplace_back("--out-of-time");
    }
    pending_.push_front(std::exchange(last_done_, done_before_last_));
  }

  void record(const WorkerEnd& end) {
    if (!end.case_in_flight.empty()) {
      take(CaseResult{.id = end.case_in_flight,
                      .outcome = Outcome::failed,
                      .message = death_message(*end.problem),
                      .finding = finding_class::crash,
                      .replay = end.in_flight.replay,
                      .gemm_type = end.in_flight.gemm_type,
                      .requested = end.in_flight.requested});
    } else if (end.died && reached_cases_) {
      end_.failure_at_exit = death_message(*end.problem);
    } else {
      end_.unusable = end.problem;
    }
  }

  void give_up(const std::string& reason) {
    for (const std::string& id : std::exchange(pending_, {})) {
      listen_(skipped_case(id, SkipReason::not_run, reason));
    }
  }

  const Run& run_;
  const Listener& listen_;
  std::deque<std::string> pending_;
  std::string last_done_;
  std::string done_before_last_;
  ResumedCase resumed_;
  std::vector<std::string> resumption_flags_;  // For the next worker.
  bool reached_cases_ = false;
  PlanEnd end_;
};

}  // namespace

std::string death_message(const Diagnostic& problem) {
  std::vector<std::string> lines{problem.cause};
  lines.insert(lines.end(), problem.details.begin(), problem.details.end());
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
                    "run again once the machine has settled"};
}

WorkerJob job_for(std::string program, const Run& run, const Settings& settings, Timeout timeout) {
  WorkerJob job{std::move(program),
                {"--target=" + to_string(run.target),
                 fmt::format("--device={}", run.device_stack.device.index),
                 fmt::format("--seed={}", settings.seed)},
                timeout};
  append_all(job.arguments, settings.drivers.to_arguments());
  return job;
}

PlanEnd supervise_plan(const WorkerJob& job, const Run& run,
                       const std::function<RestartPolicy()>& sequel, const Listener& listen) {
  return PlanRunner(run, listen).run(job, sequel);
}

void take_common(const Message& message, Run& run) {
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
