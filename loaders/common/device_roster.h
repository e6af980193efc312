#pragma once

#include <functional>
#include <map>
#include <vector>

#include "loaders/api/errors.h"
#include "model/device/api_report.h"

namespace gpuvet {

inline DeviceInfo as_device_info(const ApiDevice& device) {
  return {device.index,
          DeviceKind::gpu,
          device.name,
          device.uuid,
          device.architecture,
          static_cast<std::uint64_t>(device.memory_bytes.value_or(0)),
          device.limits.multiprocessors};
}

/// A backend's GPUs. One that cannot be described stays on the list and fails when it is opened,
/// so that the others keep their numbers and their own verdicts.
class DeviceRoster {
 public:
  DeviceRoster(int count, const std::function<DeviceInfo(int)>& describe) {
    for (int index = 0; index < count; ++index) {
      try {
        devices_.push_back(describe(index));
      } catch (const VendorError& error) {
        devices_.push_back({.index = index, .kind = DeviceKind::gpu, .name = "unknown"});
        errors_.emplace(index, error);
      }
    }
  }

  std::vector<DeviceStack> device_stacks(const Stack& stack) const {
    std::vector<DeviceStack> device_stacks;
    device_stacks.reserve(devices_.size());
    for (const DeviceInfo& device : devices_) {
      device_stacks.push_back({device, stack});
    }
    return device_stacks;
  }

  /// Throws the VendorError that describing it gave.
  const DeviceInfo& check(int index) const {
    if (const auto error = errors_.find(index); error != errors_.end()) {
      throw VendorError(error->second);
    }
    return devices_.at(index);
  }

 private:
  std::vector<DeviceInfo> devices_;
  std::map<int, VendorError> errors_;
};

}  // namespace gpuvet
