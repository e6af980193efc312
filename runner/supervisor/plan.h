#pragma once

#include "runner/supervisor/supervisor.h"

namespace gpuvet {

/// The cause and the details, a line each.
std::string death_message(const Diagnostic& problem);

/// A problem unless a worker loaded what the survey found. Otherwise the result would credit one
/// stack with another's numbers.
std::optional<Diagnostic> check_same_stack(const Run& run, const std::vector<DeviceStack>& loaded);

/// A job for a worker that takes the run's target and device, and the seed and drivers.
WorkerJob job_for(std::string program, const Run& run, const Settings& settings, Timeout timeout);

/// What follows when a worker has ended before its last case.
enum class RestartPolicy {
  restart,             // Unless too many have failed.
  restart_regardless,  // The failure is known.
  stop,
};

struct PlanEnd {
  /// The target, which the survey found usable, no longer is.
  std::optional<Diagnostic> unusable;
  /// A death after the last case.
  std::optional<std::string> failure_at_exit;
  std::size_t planned = 0;
  bool gave_up = false;
  /// The Stopped that cut the plan short, held back until the rest of this has been recorded.
  std::exception_ptr stop;
};

/// Runs a worker's cases, and after each death a fresh worker for the rest. `listen` hears a
/// CaseResult for each case that killed a worker or was given up on, besides the worker's messages.
/// A case that has problems left after a known failure is resumed, and so has further results.
/// `sequel` is asked before each fresh worker.
PlanEnd supervise_plan(const WorkerJob& job, const Run& run,
                       const std::function<RestartPolicy()>& sequel, const Listener& listen);

/// Adds to the run what any worker may say: its kernels and its notes.
void take_common(const Message& message, Run& run);

/// Puts what went wrong outside any case into the result. `run` is one of its runs. Then throws
/// `end.stop`, if there is one.
void record_plan_end(const PlanEnd& end, std::string_view stage, Run& run, Result& result);

}  // namespace gpuvet
