#pragma once

// Separates the effect of a new library from that of a new driver.

#include "runner/ab.h"
#include "runner/gate.h"

namespace gpuvet {

/// If a baseline's library is still installed beside the new one, times the two alternately on one
/// device of each model, and adds the outcome to the comparison. Throws Stopped for a signal.
void compare_libraries(const Result& result, const Gate& gate, Progress& progress,
                       Comparison& comparison);

}  // namespace gpuvet
