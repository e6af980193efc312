#pragma once

#include "results/compare/comparison.h"
#include "results/verdict/verdict.h"

namespace gpuvet {

/// What keeps a result from passing beside older ones, by the comparison's policy.
std::vector<Objection> objections_to(const Comparison& comparison);

}  // namespace gpuvet
