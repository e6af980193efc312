#pragma once

// Times two targets alternately, so that drift and noise in the machine affect both equally.

#include "results/compare/comparison.h"
#include "runner/supervisor/progress.h"

namespace gpuvet {

/// Times both targets and compares B with A. If `only` is not empty, it lists the ids to time.
/// Precondition: each result has one run, with no measurements. Throws UsageError if the targets
/// have no benchmark in common.
RunComparison measure_interleaved(Result& a, Result& b, Progress& progress,
                                  const std::vector<std::string>& only = {});

}  // namespace gpuvet
