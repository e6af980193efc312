#pragma once

#include "model/result/result.h"
#include "runner/supervisor/progress.h"

namespace gpuvet {

/// Finds the targets and devices to test, by probing each target in its own process. The result has
/// an empty run for each usable target and device, and a diagnostic for each unusable target.
///
/// `gpuvet doctor` probes every target and vendor library. On a machine with a GPU, other commands
/// probe only that GPU's targets and those that were named or required.
///
/// Throws UsageError for an unknown target. If it is stopped, it throws Stopped or returns an
/// incomplete result.
Result survey(const RunConfig& config, Progress& progress);

}  // namespace gpuvet
