#pragma once

// What ends a command early: a signal, or --time-limit. Both concern the whole process.

#include <optional>
#include <stdexcept>

#include "core/os/host.h"

namespace gpuvet {

/// Thrown by whatever waits for a worker. Unwinding kills the worker.
class Stopped : public std::runtime_error {
 public:
  Stopped(const std::string& reason, bool by_time_limit)
      : runtime_error(reason), by_time_limit_(by_time_limit) {}

  bool by_time_limit() const { return by_time_limit_; }

 private:
  bool by_time_limit_;
};

/// From now on SIGINT, SIGTERM, SIGHUP and the end of the time limit cause Stopped.
/// Precondition: there is no other thread.
void enable_stopping(std::optional<Seconds> time_limit);

/// Since enable_stopping().
Seconds time_used();

void throw_if_stopped();

}  // namespace gpuvet
