#pragma once

#include "runner/supervisor/supervisor.h"

namespace gpuvet {

/// Joins a dead worker's cause and details, one on each line.
std::string death_message(const Diagnostic& diagnostic);

/// Returns a diagnostic if a worker loaded other libraries than the survey found, because the
/// result would then credit one stack with another's numbers.
std::optional<Diagnostic> check_same_stack(const Run& run, const std::vector<DeviceStack>& loaded);

/// Makes a job for the run's target and device.
WorkerJob job_for(std::string program, const Run& run, const RunConfig& config);

/// What to do when a worker ends before its last case.
enum class RestartPolicy {
  restart,             // Start a new worker, unless too many have failed.
  restart_regardless,  // The failure is waived, so it does not count against the limit.
  stop,
};

struct PlanEnd {
  /// Set if the target has become unusable since the survey.
  std::optional<Diagnostic> unusable;
  /// Set if the worker died after its last case.
  std::optional<std::string> failure_at_exit;
  std::size_t planned = 0;
  bool gave_up = false;
  /// The Stopped exception that cut the plan short. record_plan_end() rethrows it.
  std::exception_ptr stop;
};

/// Runs a plan, which is a worker's list of cases. After each death it asks `restart_policy`, and
/// starts a new worker for the remaining cases. Besides the workers' messages, `handler` receives a
/// CaseResult for each case that killed a worker or was abandoned. A case with problems left after
/// a waived crash is resumed, so it has more than one result.
PlanEnd supervise_plan(const WorkerJob& job, const Run& run,
                       const std::function<RestartPolicy()>& restart_policy,
                       const MessageHandler& handler);

/// Records the messages that any kind of worker may send: kernels and notes.
void record_common_message(const Message& message, Run& run);

/// Records the failures that belong to no case, and then throws `end.stop` if it is set.
/// Precondition: `run` is one of the result's runs.
void record_plan_end(const PlanEnd& end, std::string_view stage, Run& run, Result& result);

}  // namespace gpuvet
