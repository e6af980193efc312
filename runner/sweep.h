#pragma once

#include <functional>

#include "model/waivers/waivers.h"
#include "runner/supervisor/progress.h"
#include "runner/supervisor/recorder.h"

namespace gpuvet {

/// Returns the ids of a run's timings that are too noisy to judge. They get their budget again.
using FindUnclearTimings = std::function<std::vector<std::string>(const Run&)>;

/// Times each run that the survey found. Throws Stopped, except when the time limit ends after the
/// first round is complete.
void sweep(const std::vector<Waiver>& waivers, Recorder& recorder, Progress& progress,
           const FindUnclearTimings& find_unclear = {});

}  // namespace gpuvet
