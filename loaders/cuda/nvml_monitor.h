#pragma once

#include <memory>

#include "loaders/api/monitor.h"
#include "loaders/cuda/driver.h"

namespace gpuvet::cuda {

/// For the driver's device of that index. Null if NVML is missing, broken, or does not know it.
std::unique_ptr<Monitor> open_nvml_monitor(const Driver& driver, int index,
                                           const LoadContext& context);

}  // namespace gpuvet::cuda
