#pragma once

#include <memory>

#include "loaders/api/kernel_device.h"
#include "loaders/cuda/api/driver_api.h"

namespace gpuvet::cuda {

/// `device` is a CUdevice, here and below.
DeviceLimits limits_of(const DriverApi& api, int device);

/// The context that the runtime uses too, made current.
std::unique_ptr<KernelDevice> open_primary_context(const DriverApi& api, int device);

}  // namespace gpuvet::cuda
