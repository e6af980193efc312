#pragma once

#include "loaders/api/backend.h"

namespace gpuvet {

/// An event that reads the host's clock.
class HostEvent final : public Event {
 public:
  void stamp() { time_ = std::chrono::steady_clock::now(); }
  Seconds time_since(const Event& start) const override {
    return time_ - static_cast<const HostEvent&>(start).time_;
  }

 private:
  std::chrono::steady_clock::time_point time_;
};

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
