#pragma once

#include "model/result/result.h"
#include "runner/request.h"
#include "runner/supervisor/progress.h"

namespace gpuvet {

enum class Purpose {
  report,  // Look at every target, and at each library of the GPU stacks.
  test,    // Where there is a GPU, leave the others alone unless they are named or required.
};

/// Probes each target in a process of its own. The result has an empty run for each usable target
/// and device, and the reason for each unusable target. Throws UsageError for an unknown
/// target. If it is stopped, the result is incomplete, or it throws Stopped.
Result survey(const TargetRequest& request, Purpose purpose, Timeout timeout, Progress& progress);

}  // namespace gpuvet
