#pragma once

#include "model/config/selection.h"

namespace gpuvet::conformance {

/// Registers a case for each topic of the tier and each weight type.
void add_layer_cases(Tier tier);

}  // namespace gpuvet::conformance
