// Tells what a new library changed from what a new driver did.
#pragma once

#include "runner/ab.h"
#include "runner/gate.h"

namespace gpuvet {

/// Where a baseline's library is still installed beside the one that ran, times the two in turns,
/// on one device of each model, and adds that to the comparison. Throws Stopped for a signal.
void compare_libraries(const Result& result, const Gate& gate, const TargetRequest& targets,
                       const AbRequest& request, Progress& progress, Comparison& comparison);

}  // namespace gpuvet
