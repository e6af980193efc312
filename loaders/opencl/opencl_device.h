#pragma once

#include <map>
#include <mutex>

#include "loaders/api/kernel_device.h"
#include "loaders/opencl/opencl_api.h"

namespace gpuvet::opencl {

struct DeviceId {
  void* platform = nullptr;
  void* device = nullptr;
};

std::unique_ptr<CodeDevice> open_device(const OpenClApi& api, DeviceId id);

/// One context's programs. Each is built once, since not every driver has a cache.
class Programs {
 public:
  Programs(const OpenClApi& api, void* context, void* device)
      : api_(api), context_(context), device_(device) {}

  /// Builds `source`. A kernel takes its dynamic shared memory as a last parameter, which launch()
  /// fills in. Thread-safe. Throws VendorError with the compiler's log.
  std::unique_ptr<Module> load(const std::string& source);

 private:
  const OpenClApi& api_;
  void* context_;
  void* device_;
  std::mutex mutex_;
  std::map<std::string, Resource> built_;
};

}  // namespace gpuvet::opencl
