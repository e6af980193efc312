#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/os/child_process.h"
#include "model/protocol/message.h"
#include "model/protocol/task.h"

namespace gpuvet {

struct WorkerJob {
  std::string program;  // The name of a program in gpuvet's bin folder.
  WorkerTask task;
};

/// Receives every message that SupervisedWorker does not handle itself. A worker that sent
/// WantsTurn waits until the handler returns.
using MessageHandler = std::function<void(const Message&)>;

/// How a worker ended. If there is no diagnostic and no restart, it finished cleanly.
struct WorkerExit {
  std::optional<Diagnostic> diagnostic;  // Why the target is unusable, or how the worker died.
  bool died = false;                     // Also true if it failed to release a resource.
  bool wants_restart = false;
  std::string case_in_flight;   // Empty unless it died during a case.
  message::InFlight in_flight;  // Its last report on that case.
};

/// One worker process, which is killed if a step misses its deadline.
class SupervisedWorker {
 public:
  SupervisedWorker(const WorkerJob& job, MessageHandler handler);

  /// Runs the worker until it ends, or returns nullopt once it waits for a request. A waiting
  /// worker is paused, so that its idle threads cannot spin. Throws Stopped, or the worker's
  /// UsageError.
  std::optional<WorkerExit> run();

  /// Sends a request and then does as run(). Precondition: the worker is waiting for a request.
  std::optional<WorkerExit> request(const std::string& line);

 private:
  ChildProcess::Event wait(Seconds deadline);
  void handle(const Message& message);
  WorkerExit ended();
  WorkerExit death(const char* code, const std::string& how, const std::string& suffix = "") const;

  WorkerTask task_;
  MessageHandler handler_;
  ChildProcess child_;
  message::Step step_;
  message::CrashHint crash_hint_;
  bool has_started_ = false;
  bool aborted_ = false;
  bool finished_ = false;
  WorkerExit end_;
};

/// Runs a worker that takes no requests until it ends.
WorkerExit supervise(const WorkerJob& job, const MessageHandler& handler);

}  // namespace gpuvet
