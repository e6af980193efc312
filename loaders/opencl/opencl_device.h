#pragma once

#include "loaders/api/kernel_device.h"
#include "loaders/opencl/opencl_api.h"

namespace gpuvet::opencl {

struct DeviceId {
  void* platform = nullptr;
  void* device = nullptr;
};

std::unique_ptr<CodeDevice> open_device(const OpenClApi& api, DeviceId id);

}  // namespace gpuvet::opencl
