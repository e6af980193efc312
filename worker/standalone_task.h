#pragma once

#include "model/config/command_line.h"
#include "model/protocol/task.h"

namespace gpuvet {

/// Makes the task of a worker that a user or CTest started. Throws UsageError.
WorkerTask standalone_task(const CommandLine& line);

}  // namespace gpuvet
