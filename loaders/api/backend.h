#pragma once

#include <memory>
#include <vector>

#include "loaders/api/compiler.h"
#include "loaders/api/gemm.h"
#include "loaders/api/kernel_device.h"
#include "loaders/api/layer.h"
#include "loaders/api/monitor.h"

namespace gpuvet {

/// Where work runs: a device that the backend opened, and one of its streams. It owns neither.
struct DeviceSite {
  int index;
  Device& device;
  Stream& stream;
};

/// A target whose libraries are loaded. It must outlive everything that it creates. A capability
/// that it lacks throws NotApplicable; one whose library is missing or broken throws LoadError.
class Backend : Immovable {
 public:
  virtual ~Backend() = default;

  /// One entry for each device. Never empty: a target with no device fails to load.
  virtual std::vector<DeviceStack> device_stacks() const = 0;

  virtual std::unique_ptr<Device> open_device(int index) = 0;

  virtual std::unique_ptr<Gemm> create_gemm(const DeviceSite& /*site*/) {
    throw NotApplicable("the target has no GEMM");
  }

  /// Allocates the layer's tensors. Throws Unsupported if the library lacks the type or the
  /// placement, declines the problem, or has too little memory. Precondition: the problem is valid.
  virtual std::unique_ptr<Layer> create_layer(const DeviceSite& /*site*/,
                                              const GemmProblem& /*problem*/,
                                              const LayerCopies& /*copies*/) {
    throw NotApplicable("the target runs no layers");
  }

  /// Returns null if there is no working monitoring library.
  virtual std::unique_ptr<Monitor> open_monitor(int /*index*/) { return nullptr; }

  /// Opens the device through the vendor's driver API, and makes it current.
  virtual std::unique_ptr<KernelDevice> open_kernel_device(int /*index*/) {
    throw NotApplicable("the target has no driver API");
  }

  virtual std::unique_ptr<Compiler> load_compiler() {
    throw NotApplicable("the target has no compiler");
  }

  /// The newest toolkit that the driver supports, such as 12040 for CUDA 12.4, or 0 for no limit.
  virtual int driver_version() const { return 0; }

  /// Returns one device as the driver describes it, and all devices as NVML does.
  virtual std::pair<ApiDevice, std::vector<ApiDevice>> query_driver_and_monitor(int /*index*/) {
    throw NotApplicable("the target has no NVML");
  }

  /// If the library seems to have no kernels for the device, returns the diagnostic to report
  /// should the first GEMM fail. Only running a GEMM can confirm it.
  virtual std::optional<Diagnostic> diagnose_missing_kernels(const DeviceInfo& /*device*/) const {
    return std::nullopt;
  }
};

}  // namespace gpuvet
