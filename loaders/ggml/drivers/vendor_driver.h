#pragma once

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "loaders/common/gpu_backend.h"
#include "loaders/ggml/drivers/driver.h"

namespace gpuvet::ggml {

/// What the CUDA and HIP backends share: a driver that gpuvet's own loaders start and diagnose.
class VendorDriver : public BackendDriver {
 public:
  Diagnostic diagnose_no_device() const final {
    return {diagnostic_code::init_failed,
            fmt::format("the driver has {}, but ggml finds none",
                        count_of(vendor_->device_stacks().size(), "GPU")),
            "read ggml's log above; if the driver is too old, upgrade it"};
  }

  void describe(std::vector<DeviceStack>& device_stacks) override {
    for (auto& [device, stack] : device_stacks) {
      DeviceStack gpu = vendor_->device_stacks().at(ordinal_of(device.index));
      gpu.device.index = device.index;
      device = gpu.device;
      stack.simulated = gpu.stack.simulated;
      stack.kernel_driver = gpu.stack.kernel_driver;
      append_all(stack.libraries, runtime_);
      append_all(stack.libraries, gpu.stack.libraries);
    }
  }

  void check_device(int index) const final { vendor_->checked_device(ordinal_of(index)); }

  std::unique_ptr<Monitor> open_monitor(int index) final {
    return vendor_->open_monitor(ordinal_of(index));
  }

 protected:
  std::unique_ptr<GpuBackend> vendor_;
  std::vector<LibraryInfo> runtime_;  // The vendor's libraries that the backend is linked with.

 private:
  /// ggml numbers the GPUs as the driver does. GGML_CUDA_DEVICES repeats them in turn.
  int ordinal_of(int index) const {
    return index % static_cast<int>(vendor_->device_stacks().size());
  }
};

}  // namespace gpuvet::ggml
