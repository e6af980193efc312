#pragma once

// The rows of a workload that two targets cannot be compared on, for lack of a feature.

#include "model/result/result.h"

namespace gpuvet {

/// Finds the rows that need a feature that neither side has, or that one of two different targets
/// lacks, and marks them as skipped on both sides. A failure is kept. Precondition: each result has
/// one run.
void set_aside_feature_gaps(Result& a, Result& b);

}  // namespace gpuvet
