#pragma once

#include "loaders/api/target.h"

namespace gpuvet {

/// The targets that call a Python function. They take their devices from those in `targets`.
std::vector<Target> python_targets(const std::vector<Target>& targets);

}  // namespace gpuvet
