#pragma once

#include "runner/request.h"
#include "runner/supervisor/progress.h"
#include "runner/supervisor/recorder.h"

namespace gpuvet {

/// Fills in the cases of each of a survey's runs. Throws Stopped, or UsageError if the filter
/// matches nothing.
void conform(const ConformRequest& request, Timeout timeout, Recorder& recorder,
             Progress& progress);

}  // namespace gpuvet
