#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "loaders/api/compiler.h"
#include "loaders/api/gemm.h"
#include "loaders/api/kernel_device.h"
#include "loaders/api/monitor.h"
#include "loaders/discovery/device_nodes.h"
#include "loaders/discovery/library.h"
#include "model/config/selection.h"

namespace gpuvet {

/// Where a GEMM is to run: a device that the backend opened, and a stream of it.
struct GemmSite {
  int index;
  Device& device;
  Stream& stream;
};

/// A target whose libraries are loaded. It must outlive all that it creates.
class Backend : Immovable {
 public:
  virtual ~Backend() = default;

  /// Never empty: a target with no device fails to load.
  virtual std::vector<DeviceStack> device_stacks() const = 0;
  virtual std::unique_ptr<Device> open_device(int index) = 0;
  virtual std::unique_ptr<Gemm> create_gemm(const GemmSite& site) = 0;

  /// Null if there is no monitoring library, or it does not work.
  virtual std::unique_ptr<Monitor> open_monitor(int /*index*/) { return nullptr; }

  // For the checks of a driver's own API. Where there is none, these throw Unsupported; where its
  // library is missing or broken, LoadError.

  /// The device is current afterwards.
  virtual std::unique_ptr<KernelDevice> open_kernel_device(int /*index*/) {
    throw NotApplicable("the target has no driver API");
  }
  virtual std::unique_ptr<Compiler> load_compiler() {
    throw NotApplicable("the target has no compiler");
  }
  /// The newest CUDA that the driver supports, such as 12040; 0 on another platform.
  virtual int cuda_version() const { return 0; }
  /// One device as the driver sees it, and all of them as NVML does.
  virtual std::pair<ApiDevice, std::vector<ApiDevice>> ask_driver_and_monitor(int /*index*/) {
    throw NotApplicable("the target has no NVML");
  }

  /// The diagnosis to give if the first GEMM on this device fails, where the library seems to have
  /// no kernels for it. Only that GEMM can tell.
  virtual std::optional<Diagnostic> suspect_kernels(const DeviceInfo& /*device*/) const {
    return std::nullopt;
  }
};

/// All that gpuvet knows of a target before loading it.
struct Target {
  std::string name;
  Platform platform = Platform::cpu;
  bool only_when_named = false;
  /// It runs gpuvet's kernels, so it has no library of its own, and its pin names a driver.
  bool own_kernels = false;
  /// cuBLASLt or hipBLASLt, which a healthy machine may lack, and which may decline any problem.
  bool is_lt = false;
  /// In the order of loading.
  std::vector<LibrarySpec> libraries;
  DeviceNodes device_nodes;
  /// The beginnings of the variables that change how it behaves.
  std::vector<std::string> variable_prefixes;
  /// Throws LoadError or VendorError. The context must outlive the backend.
  std::function<std::unique_ptr<Backend>(const LoadContext&)> load;
};

bool has_gpu_nodes(const Target& target, const LoadContext& context);

/// The backend's rigs, with what the environment adds to each stack.
std::vector<DeviceStack> describe_device_stacks(const Target& target, const Backend& backend,
                                                const LoadContext& context);

/// An open device with one stream. Copies, kernels and memory tests need nothing more.
class DeviceContext : Immovable {
 public:
  DeviceContext(Backend& backend, int device_index)
      : backend_(backend),
        index_(device_index),
        device_(backend.open_device(device_index)),
        stream_(device_->create_stream()) {}

  Backend& backend() const { return backend_; }
  Device& device() const { return *device_; }
  Stream& stream() const { return *stream_; }
  GemmSite site() const { return {index_, *device_, *stream_}; }

  /// Creates the target's GEMM on a stream of this device.
  std::unique_ptr<Gemm> create_gemm(Stream& stream) const {
    return backend_.create_gemm({index_, *device_, stream});
  }

 private:
  Backend& backend_;
  int index_;
  std::unique_ptr<Device> device_;
  std::unique_ptr<Stream> stream_;
};

/// A DeviceContext with the target's GEMM bound to its stream.
class GemmContext : public DeviceContext {
 public:
  using DeviceContext::DeviceContext;

  Gemm& gemm() const { return *gemm_; }

 private:
  std::unique_ptr<Gemm> gemm_ = create_gemm(stream());
};

}  // namespace gpuvet
