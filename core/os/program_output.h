#pragma once

#include <string>

#include "core/os/child_process.h"

namespace gpuvet {

/// Runs a program to its end, and gives all that it printed. Throws Error, which quotes that, if it
/// cannot be started, fails, or is still running at the deadline.
std::string run_for_output(const Command& command, Seconds deadline);

}  // namespace gpuvet
