#pragma once

#include <memory>
#include <optional>
#include <string>

#include "loaders/api/kernel_device.h"
#include "loaders/discovery/library.h"
#include "loaders/rocm/api/hip_api.h"

namespace gpuvet::rocm {

/// The module has a version of its own only when it was built apart from the kernel.
std::string kernel_driver(const LoadContext& context);

/// The copy that Hip would load; nothing if there is none.
std::optional<Place> find_hip(const LoadContext& context);

/// libamdhip64, which is both the runtime and the user-mode driver.
class Hip : public Bound<HipApi> {
 public:
  /// Loads it without starting it. Throws LoadError or VendorError. The context must outlive it.
  explicit Hip(const LoadContext& context);

  /// Gives the number of visible devices, which is not 0. Throws LoadError.
  int start() const;

  /// These three need start(). The device must not outlive this.
  ApiDevice describe_device(int index) const;
  DeviceInfo device_info(int index) const;
  std::unique_ptr<KernelDevice> open_device(int index) const;

 private:
  const LoadContext& context_;
};

}  // namespace gpuvet::rocm
