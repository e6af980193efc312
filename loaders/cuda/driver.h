#pragma once

#include <memory>
#include <string>

#include "loaders/api/kernel_device.h"
#include "loaders/cuda/api/driver_api.h"
#include "loaders/discovery/library.h"

namespace gpuvet::cuda {

/// Such as "12.4", from 12040.
std::string format_cuda_version(int version);

/// `device` is a CUdevice.
DeviceLimits limits_of(const DriverApi& api, int device);

/// libcuda. Once it is loaded, NVIDIA's other libraries get this copy when they ask for one.
class Driver : public Bound<DriverApi> {
 public:
  /// Loads it without starting it. Throws LoadError, as for the stub. The context must outlive it.
  explicit Driver(const LoadContext& context);

  /// The newest CUDA that it supports, such as 12040.
  int cuda_version() const { return cuda_version_; }

  /// Gives the number of visible devices, which is not 0. Throws LoadError or VendorError.
  int start();

  /// Throws LoadError for a failed start, by this API or by the runtime, whose numbers agree.
  [[noreturn]] void refuse(const VendorError& call) const;
  [[noreturn]] void refuse_for_no_device(const Symbol& count) const;

  /// These three need start(). The device must not outlive this.
  ApiDevice describe_device(int index) const;
  DeviceInfo device_info(int index) const;
  std::unique_ptr<KernelDevice> open_device(int index) const;

 private:
  void confirm_module_loading();

  const LoadContext& context_;
  int cuda_version_ = 0;
};

}  // namespace gpuvet::cuda
