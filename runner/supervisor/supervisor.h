#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/os/child_process.h"
#include "model/protocol/message.h"
#include "runner/request.h"

namespace gpuvet {

struct WorkerJob {
  std::string program;  // Beside this executable.
  std::vector<std::string> arguments;
  Timeout timeout;
};

/// Hears every message but those that end a worker. One that wants its turn waits for the return.
using Listener = std::function<void(const Message&)>;

/// With neither a problem nor a restart, the worker finished and exited cleanly.
struct WorkerEnd {
  std::optional<Diagnostic> problem;  // Why the target is unusable, or how the worker died.
  bool died = false;                  // Or failed to release something.
  bool wants_restart = false;
  std::string case_in_flight;   // Empty if it died in no case.
  message::InFlight in_flight;  // What it last said of that case.
};

/// One worker process, which is killed if a step misses its deadline.
class Supervision {
 public:
  Supervision(const WorkerJob& job, Listener listen);

  /// Gives nothing when the worker is ready for an order. It is then stopped, so that its idle
  /// threads cannot spin. Throws Stopped, or the worker's UsageError.
  std::optional<WorkerEnd> run();

  /// The same after an order. Precondition: it is ready for one.
  std::optional<WorkerEnd> order(const std::string& line);

 private:
  ChildProcess::Event wait(Seconds deadline);
  void take(const Message& message);
  WorkerEnd ended();
  WorkerEnd death(const char* code, const std::string& how, const std::string& aside = "") const;

  Timeout timeout_;
  Listener listen_;
  ChildProcess child_;
  message::Step step_;
  message::CrashHint crash_hint_;
  bool has_spoken_ = false;
  bool aborted_ = false;
  bool finished_ = false;
  WorkerEnd end_;
};

/// Runs a worker that takes no orders, to its end.
WorkerEnd supervise(const WorkerJob& job, const Listener& listen);

}  // namespace gpuvet
