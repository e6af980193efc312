#pragma once

#include "loaders/api/monitor.h"
#include "model/result/result.h"

namespace gpuvet::bench {

/// Adds sensor readings to a sample, and flags it if the device is throttled or busy. `peers` is
/// the number of other gpuvet workers on the device, which do not make it busy.
void add_telemetry(const Monitor& monitor, int peers, Sample& sample);

}  // namespace gpuvet::bench
