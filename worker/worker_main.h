#pragma once

#include <functional>

#include "model/config/command_line.h"
#include "worker/worker.h"

namespace gpuvet {

/// A worker's main(). Gets the task, loads the pinned drivers, runs `body`, and reports a target
/// that turns out to be unusable.
int worker_main(const CommandSpec& program, int argc, char** argv,
                const std::function<ExitCode(Worker&)>& body);

/// Returns an argv for GoogleTest or Google Benchmark. It points into `arguments`.
std::vector<char*> to_argv(std::vector<std::string>& arguments);

}  // namespace gpuvet
