#pragma once

#include <functional>
#include <string>
#include <vector>

#include "loaders/api/target.h"
#include "loaders/api/vendor_api.h"
#include "loaders/discovery/device_nodes.h"

namespace gpuvet {

class GpuBackend;

/// How gpuvet's kernels run on a driver that loads compiled images.
struct KernelSupport {
  /// The platform's tile-* target. kernels/ supplies its `load`.
  Target target;
  /// Loads and starts the driver alone. If `pin` is a file, the driver must be that file.
  std::function<std::unique_ptr<GpuBackend>(const LoadContext&, const fs::path& pin)> load_driver;
  int (*wave_size)(const std::string& architecture) = [](const std::string&) { return 32; };
  int thread_tile_columns = 8;     // Selects the default GEMM tile.
  std::vector<int> register_caps;  // The caps that the occupancy sweep tries.
  bool caps_as_waves = false;      // The compiler takes a register cap as waves per SIMD.
  bool has_partitions = false;     // KernelDevice::partition() is implemented.
  /// Set if the driver compiles PTX: its status for PTX from a newer toolkit.
  std::optional<int> ptx_too_new_status;
  std::string occupancy_reference;      // What the occupancy model reproduces.
  bool underreports_occupancy = false;  // A healthy driver may report fewer blocks than the model.
};

/// A vendor's run-time compiler (a library) and its offline compiler (a program).
struct CompilerSpec {
  /// `driver_version` is Backend::driver_version(). Throws LoadError or VendorError.
  std::function<std::unique_ptr<Compiler>(const LoadContext&, int driver_version)> load;
  /// The flags for both compilers. They must request a log that kernels::parse_usage reads.
  std::vector<std::string> (*flags)(int register_cap) = nullptr;
  /// An older architecture whose images also run on this one, or else the same name.
  std::string (*compatible_architecture)(const std::string&) = [](const std::string& name) {
    return name;
  };
  std::string cache_off_variable;  // Disables the vendor's own cache of compiled kernels.
  std::string install_hint;

  // The offline compiler.
  std::string program;
  InstallRoots roots;  // Messages name its last variable.
  std::string source_name;
  std::vector<std::string> (*output_flags)(const std::string& architecture) = nullptr;
  Environment environment;                  // Set for each run.
  std::vector<std::string> flag_variables;  // Variables that add flags, and so key the cache.
  std::string version_label;                // Precedes the version in the output of --version.
};

/// Everything that workers know about a platform. Only `targets` is required.
struct PlatformDescriptor {
  std::vector<Target> targets;  // One for each GEMM library.
  std::vector<VendorApi> apis;  // The libraries that `gpuvet doctor` reports on.
  DeviceNodes device_nodes;
  /// True if its drivers call other platforms' drivers, so that pinning one of those affects it.
  bool uses_vendor_drivers = false;
  KernelSupport kernels;  // Set both this and `compilers`, or neither.
  CompilerSpec compilers;

  bool loads_images() const { return kernels.load_driver != nullptr; }
};

const PlatformDescriptor& descriptor_of(Platform platform);

// Each platform defines NAME::describe_platform() in loaders/NAME/platform.cpp.
#define GPUVET_DECLARE_PLATFORM(name, ...) \
  namespace name {                         \
  PlatformDescriptor describe_platform();  \
  }
GPUVET_PLATFORMS(GPUVET_DECLARE_PLATFORM)
#undef GPUVET_DECLARE_PLATFORM

}  // namespace gpuvet
