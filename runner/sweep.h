#pragma once

#include <functional>

#include "runner/request.h"
#include "runner/supervisor/progress.h"
#include "runner/supervisor/recorder.h"

namespace gpuvet {

/// How a sweep learns which timings are worth further rounds. They get their budget once more.
struct Remeasuring {
  std::function<std::vector<std::string>(const Run&)> unclear_ids;  // May be empty.
  bool may_run_long = false;  // True if they may go on past the time that a default run aims for.
};

/// Fills in the measurements of each of a survey's runs. Throws Stopped, but not for a time limit
/// that ends after the first round.
void sweep(const SweepRequest& request, Timeout timeout, Recorder& recorder, Progress& progress,
           const Remeasuring& remeasuring = {});

}  // namespace gpuvet
