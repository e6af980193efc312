#pragma once

#include "model/config/run_config.h"
#include "model/device/stack.h"

namespace gpuvet::bench {

/// The problems to time on a target that runs layers, without duplicates and grouped by type.
/// Whatever was asked for and is not a layer stays in the list as a GEMM, so that its skip is
/// reported. Throws UsageError if a row of a shapes file cannot take a type.
std::vector<GemmProblem> select_layers(const RunConfig& config, DeviceKind device);

}  // namespace gpuvet::bench
