#pragma once

#include "loaders/api/monitor.h"
#include "model/result/result.h"

namespace gpuvet::bench {

/// Adds the device's state to a sample. `peers` are gpuvet's other workers on the device.
void read_sensors(const Monitor& monitor, int peers, Sample& sample);

}  // namespace gpuvet::bench
