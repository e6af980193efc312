#pragma once

#include "model/waivers/waivers.h"
#include "runner/supervisor/progress.h"
#include "runner/supervisor/recorder.h"

namespace gpuvet {

/// Runs the conformance cases of each run that the survey found. Throws Stopped, or UsageError if
/// the filter matches no case.
void conform(const std::vector<Waiver>& waivers, Recorder& recorder, Progress& progress);

}  // namespace gpuvet
