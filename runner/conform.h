#pragma once

#include "runner/progress.h"
#include "runner/recorder.h"
#include "runner/request.h"

namespace gpuvet {

/// Fills in the cases of each of a survey's runs. Throws Stopped, or UsageError if the filter
/// matches nothing.
void conform(const ConformRequest& request, Timeout timeout, Recorder& recorder,
             Progress& progress);

}  // namespace gpuvet
