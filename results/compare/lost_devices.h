#pragma once

#include "model/result/result.h"

namespace gpuvet {

/// A line for each target that has fewer devices than in an old result of the same machine. That is
/// a result that a new run was paired with, or the latest one with the same host name. A baseline
/// store splits a result into its runs, so results with equal contexts count as one.
std::vector<std::string> find_lost_devices(const std::vector<RunOfResult>& pairs,
                                           const std::vector<const Result*>& old_results,
                                           const Result& new_result);

}  // namespace gpuvet
