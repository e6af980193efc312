#pragma once

#include "results/compare/comparison.h"
#include "results/verdict/verdict.h"

namespace gpuvet {

/// The issues that keep a comparison from passing, according to its policy.
std::vector<Issue> find_issues(const Comparison& comparison);

}  // namespace gpuvet
