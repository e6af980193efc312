#pragma once

#include <string_view>

#include "core/enum_names.h"

// The registry of platforms, in the order in which their targets are listed. Each line gives a name
// and its PlatformTraits. The platform's descriptor is in loaders/NAME/platform.cpp.
#define GPUVET_PLATFORMS(PLATFORM)                                        \
  PLATFORM(cuda, .vendor_driver = "NVIDIA driver")                        \
  PLATFORM(rocm, .vendor_driver = "HIP runtime", .lt_may_mismatch = true) \
  PLATFORM(opencl, .driver_compiles_kernels = true)                       \
  PLATFORM(vulkan, .has_driver_manifests = true)                          \
  PLATFORM(sycl)                                                          \
  PLATFORM(cpu)

namespace gpuvet {

/// The kind of stack that a target runs on, as `--require` names it.
enum class Platform {
#define GPUVET_ENUMERATOR(name, ...) name,
  GPUVET_PLATFORMS(GPUVET_ENUMERATOR)
#undef GPUVET_ENUMERATOR
};

constexpr auto names_of(Platform /*tag*/) {
#define GPUVET_NAME(name, ...) std::pair{Platform::name, std::string_view(#name)},
  return std::array{GPUVET_PLATFORMS(GPUVET_NAME)};
#undef GPUVET_NAME
}

/// What a process can know about a platform without loading any of its libraries.
struct PlatformTraits {
  /// The GPU vendor's user-mode driver, which `--PLATFORM-lib` pins. Empty if there is none.
  std::string_view vendor_driver;
  /// True if a healthy machine may have an Lt library that is too old or is from another install.
  bool lt_may_mismatch = false;
  /// True if the driver builds gpuvet's kernels from source, so that no compiler is needed.
  bool driver_compiles_kernels = false;
  /// True if each driver has a JSON manifest, by which `--PLATFORM-driver` pins it.
  bool has_driver_manifests = false;

  constexpr bool has_vendor_driver() const { return !vendor_driver.empty(); }
};

constexpr PlatformTraits traits_of(Platform platform) {
#define GPUVET_TRAITS(name, ...) PlatformTraits{__VA_ARGS__},
  return std::array{GPUVET_PLATFORMS(GPUVET_TRAITS)}[static_cast<std::size_t>(platform)];
#undef GPUVET_TRAITS
}

}  // namespace gpuvet
