#pragma once

// What lies under each backend. ggml says little about its devices, and nothing about their
// drivers, so gpuvet asks the platform's own API.

#include <memory>
#include <string>
#include <vector>

#include "loaders/api/backend.h"
#include "loaders/discovery/library.h"

namespace gpuvet::ggml {

using Features = std::vector<std::pair<std::string, std::string>>;

/// Its functions are called in the order of their declaration, and may throw LoadError or
/// VendorError.
class BackendDriver : Immovable {
 public:
  virtual ~BackendDriver() = default;

  /// Runs before the backend is opened. It may reorder the builds, to put the best first.
  virtual void prepare(std::vector<LibraryCopy>& /*builds*/) {}

  /// Runs after the backend is opened, and before it is started.
  virtual void start() {}

  /// Explains a backend that has started, but has no device.
  virtual Diagnostic diagnose_no_device() const {
    return {diagnostic_code::no_device, "ggml finds no device", "install the device's driver"};
  }

  /// Completes what ggml says of each device, and adds the driver to each stack.
  virtual void describe(std::vector<DeviceStack>& device_stacks) = 0;

  /// Throws VendorError for a device that the driver lists, but could not describe.
  virtual void check_device(int /*index*/) const {}

  /// These two are as for Backend.
  virtual std::unique_ptr<Monitor> open_monitor(int /*index*/) { return nullptr; }
  virtual std::optional<Diagnostic> diagnose_missing_kernels(const DeviceInfo& /*device*/,
                                                             const Features& /*features*/) const {
    return std::nullopt;
  }
};

/// The context has no @PATH, and must outlive the result.
std::unique_ptr<BackendDriver> make_cpu_driver(const LoadContext& context);
std::unique_ptr<BackendDriver> make_blas_driver(const LoadContext& context);
std::unique_ptr<BackendDriver> make_cuda_driver(const LoadContext& context);
std::unique_ptr<BackendDriver> make_hip_driver(const LoadContext& context);
std::unique_ptr<BackendDriver> make_opencl_driver(const LoadContext& context);
std::unique_ptr<BackendDriver> make_sycl_driver(const LoadContext& context);
std::unique_ptr<BackendDriver> make_vulkan_driver(const LoadContext& context);

inline constexpr const char* linked_origin = "the backend's dependencies";

struct LinkedLibrary {
  const char* name;
  const char* stem;
};

/// Describes those of `libraries` that are mapped, each with the version in its file's name.
std::vector<LibraryInfo> describe_mapped(std::initializer_list<LinkedLibrary> libraries);

}  // namespace gpuvet::ggml
