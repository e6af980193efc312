#pragma once

// Times two targets alternately, so that drift and noise in the machine affect both equally.

#include "results/compare/comparison.h"
#include "runner/supervisor/progress.h"

namespace gpuvet {

/// Surveys one target, and keeps only the first selected device. The result has no run if the
/// target is unusable on any selected device. Throws UsageError.
Result survey_one(RunConfig config, const std::string& target, Progress& progress);

/// Times both targets and compares B with A. If `only` is not empty, it lists the ids to time.
/// Precondition: each result has one run, with no measurements. Throws UsageError if the targets
/// have no benchmark in common.
RunComparison measure_interleaved(Result& a, Result& b, Progress& progress,
                                  const std::vector<std::string>& only = {});

}  // namespace gpuvet
