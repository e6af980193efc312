#pragma once

#include "runner/progress.h"
#include "runner/recorder.h"
#include "runner/request.h"

namespace gpuvet {

/// Fills in the measurements of each of a survey's runs. Throws Stopped, but not for a time limit
/// that ends after the first round.
void sweep(const SweepRequest& request, Timeout timeout, Recorder& recorder, Progress& progress);

}  // namespace gpuvet
