#pragma once

// A waiver's limits on the sizes of the problems that it covers.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/gemm_problem.h"

namespace gpuvet {

/// Both ends are included.
struct SizeRange {
  std::optional<std::int64_t> min;
  std::optional<std::int64_t> max;
};

/// By the names of limit_names().
using SizeLimits = std::map<std::string, SizeRange>;

std::vector<std::string> limit_names();

/// Judges the column-major form of the problem, which is what a GPU library is given.
bool is_within(const GemmProblem& problem, const SizeLimits& limits);

}  // namespace gpuvet
