#pragma once

// Two targets, timed live and in turns, so that the machine's moods fall on both alike.

#include "results/compare/comparison.h"
#include "runner/request.h"
#include "runner/supervisor/progress.h"

namespace gpuvet {

/// A survey of one target, cut down to the first device that the request chooses. It has no run if
/// the target is unusable on any of them. Throws UsageError.
Result survey_one(TargetRequest request, const std::string& target, Timeout timeout,
                  Progress& progress);

struct AbRequest {
  SweepRequest sweep;
  double threshold_percent = default_threshold_percent;
  Timeout timeout;
  std::vector<std::string> only;  // The ids to time; empty for all.
};

/// Fills in the measurements of both, and compares B with A. Precondition: each has one run, with
/// none yet. Throws UsageError if they have no case in common.
RunComparison measure_in_turns(Result& a, Result& b, const AbRequest& request, Progress& progress);

}  // namespace gpuvet
