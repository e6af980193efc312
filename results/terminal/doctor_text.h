#pragma once

#include <string>

#include "model/result/result.h"

namespace gpuvet {

/// What `gpuvet doctor` prints: each library of the GPU stacks, and then each target.
std::string describe_stacks(const Result& result);

}  // namespace gpuvet
