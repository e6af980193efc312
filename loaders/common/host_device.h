#pragma once

#include "loaders/api/backend.h"

namespace gpuvet {

/// The base of the CPU targets: one device, whose handles are host addresses and whose streams
/// finish each piece of work before they return.
class HostBackend : public Backend {
 public:
  explicit HostBackend(std::vector<LibraryInfo> libraries) : libraries_(std::move(libraries)) {}

  std::vector<DeviceStack> device_stacks() const final;
  std::unique_ptr<Device> open_device(int index) final;

 private:
  std::vector<LibraryInfo> libraries_;
};

}  // namespace gpuvet
