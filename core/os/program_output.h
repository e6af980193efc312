#pragma once

#include <string>

#include "core/os/child_process.h"

namespace gpuvet {

/// Runs a program and returns its stdout and stderr. Throws Error, quoting that output, if it
/// cannot be started, fails, or is still running at the deadline.
std::string run_for_output(const Command& command, Seconds deadline);

}  // namespace gpuvet
