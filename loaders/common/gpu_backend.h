#pragma once

#include <functional>
#include <map>
#include <vector>

#include "loaders/api/backend.h"

namespace gpuvet {

/// The base of the backends on a GPU vendor's driver.
class GpuBackend : public Backend {
 public:
  std::vector<DeviceStack> device_stacks() const final {
    std::vector<DeviceStack> all;
    all.reserve(devices_.size());
    for (const DeviceInfo& device : devices_) {
      all.push_back({device, stack_});
    }
    return all;
  }

  std::unique_ptr<Device> open_device(int index) override { return open_kernel_device(index); }

  /// Rethrows the VendorError if the device could not be described.
  const DeviceInfo& checked_device(int index) const {
    if (const auto error = errors_.find(index); error != errors_.end()) {
      throw VendorError(error->second);
    }
    return devices_.at(index);
  }

 protected:
  /// A GPU that cannot be described stays on the list and fails when it is opened, so that the
  /// others keep their indices and get their own verdicts.
  void list_devices(int count, const std::function<DeviceInfo(int)>& describe) {
    for (int index = 0; index < count; ++index) {
      try {
        devices_.push_back(describe(index));
      } catch (const VendorError& error) {
        devices_.push_back({.index = index, .kind = DeviceKind::gpu, .name = "unknown"});
        errors_.emplace(index, error);
      }
    }
  }

  /// Records the stack. `companion` is a further library that the first one calls.
  void set_stack(std::string kernel_driver, std::initializer_list<const Library*> libraries,
                 const std::optional<LibraryInfo>& companion = std::nullopt) {
    stack_.kernel_driver = std::move(kernel_driver);
    for (const Library* library : libraries) {
      stack_.simulated = stack_.simulated || library->simulated();
      stack_.libraries.push_back(library->info);
    }
    if (companion) {
      stack_.libraries.push_back(*companion);
    }
  }

 private:
  Stack stack_;
  std::vector<DeviceInfo> devices_;
  std::map<int, VendorError> errors_;
};

}  // namespace gpuvet
