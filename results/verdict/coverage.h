#pragma once

#include "results/compare/comparison.h"

namespace gpuvet {

/// What a pass covered, and what it did not, such as "8 GPUs, 3 targets, 7 types, 2140 checks, no
/// slowdown over 3%; 4 skipped". `comparison` may be null.
std::string describe_coverage(const std::vector<Run>& runs, const Comparison* comparison);

}  // namespace gpuvet
