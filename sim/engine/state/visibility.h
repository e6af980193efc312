#pragma once

#include <vector>

#include "sim/scenario/scenario.h"

namespace gpuvet::sim {

/// Returns the indices into `scenario.devices` that *_VISIBLE_DEVICES select, in ordinal order.
std::vector<int> read_visible_devices(const Scenario& scenario);

}  // namespace gpuvet::sim
