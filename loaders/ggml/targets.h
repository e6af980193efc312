#pragma once

#include <vector>

#include "loaders/api/target.h"

namespace gpuvet {

/// The family `ggml`, and then a target for each backend.
std::vector<Target> ggml_targets();

}  // namespace gpuvet
