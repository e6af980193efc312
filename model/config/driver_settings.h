#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/os/environment.h"
#include "model/config/selection.h"

namespace gpuvet {

enum class ModuleLoading { eager, lazy };

constexpr EnumNames<ModuleLoading, 2> names_of(ModuleLoading /*tag*/) {
  return {{{ModuleLoading::eager, "eager"}, {ModuleLoading::lazy, "lazy"}}};
}

/// The variable from which NVIDIA's driver reads its ModuleLoading.
inline constexpr const char* module_loading_variable = "CUDA_MODULE_LOADING";

/// Overrides the usual search for gpuvet's kernels, which compiles only those that it cannot find.
enum class Compiling { always, never };

constexpr EnumNames<Compiling, 2> names_of(Compiling /*tag*/) {
  return {{{Compiling::always, "recompile"}, {Compiling::never, "no-compile"}}};
}

/// The GEMM kernel of tile-opencl: the vectorised one for CPUs, or the GPU one for a wave size.
enum class TileVariant { vector, wave32, wave64 };

constexpr EnumNames<TileVariant, 3> names_of(TileVariant /*tag*/) {
  return {{{TileVariant::vector, "vector"},
           {TileVariant::wave32, "wave32"},
           {TileVariant::wave64, "wave64"}}};
}

/// For each platform, the absolute folder that its user-mode driver must come from. An empty
/// string means that the driver is searched for.
class DriverPins {
 public:
  std::string& operator[](Platform platform) {
    return folders_[static_cast<std::size_t>(platform)];
  }
  const std::string& operator[](Platform platform) const {
    return folders_[static_cast<std::size_t>(platform)];
  }

  bool operator==(const DriverPins&) const = default;

 private:
  std::array<std::string, names_of(Platform{}).size()> folders_;
};

/// Which user-mode drivers to load, and how. An empty member leaves the machine's default.
struct DriverSettings {
  DriverPins pins;
  std::optional<ModuleLoading> module_loading;
  std::optional<Compiling> compiling;
  std::string kernel_cache;  // An absolute path.
  std::optional<TileVariant> tile_variant;
  std::string python;  // The interpreter of the Python targets: a path, or a name on PATH.

  const std::string& pin(Platform platform) const { return pins[platform]; }
  std::vector<Platform> pinned_platforms() const;

  bool operator==(const DriverSettings&) const = default;
};

/// The platforms that have a vendor driver to pin.
std::vector<Platform> pinnable_platforms();

/// Returns a flag such as "--cuda-lib". Precondition: the platform is pinnable.
std::string pin_flag(Platform platform);

}  // namespace gpuvet
