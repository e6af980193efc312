#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/os/environment.h"
#include "model/config/selection.h"

namespace gpuvet {

enum class ModuleLoading { eager, lazy };

constexpr EnumNames<ModuleLoading, 2> names_of(ModuleLoading /*tag*/) {
  return {{{ModuleLoading::eager, "eager"}, {ModuleLoading::lazy, "lazy"}}};
}

/// A change to the order in which our own kernels are looked for.
enum class Compiling { always, never };

constexpr EnumNames<Compiling, 2> names_of(Compiling /*tag*/) {
  return {{{Compiling::always, "recompile"}, {Compiling::never, "no-compile"}}};
}

/// The GEMM that tile-opencl runs: that for CPUs, or that for GPUs with its threads laid out so.
enum class TileVariant { vector, wave32, wave64 };

constexpr EnumNames<TileVariant, 3> names_of(TileVariant /*tag*/) {
  return {{{TileVariant::vector, "vector"},
           {TileVariant::wave32, "wave32"},
           {TileVariant::wave64, "wave64"}}};
}

/// Which user-mode drivers to use, and how. Empty means as the machine has it.
struct DriverSettings {
  std::string cuda_lib;  // Absolute, like the next.
  std::string rocm_lib;
  std::optional<ModuleLoading> module_loading;
  std::optional<Compiling> compiling;
  std::string kernel_cache;  // Absolute.
  std::optional<TileVariant> tile_variant;

  /// The folder that the platform's driver must come from; empty to search.
  std::string pin(Platform platform) const;

  std::vector<Platform> pinned_platforms() const;

  /// The flags that give a worker the same settings.
  std::vector<std::string> to_arguments() const;

  bool operator==(const DriverSettings&) const = default;
};

/// Such as "--cuda-lib". Precondition: the platform has a driver that can be pinned.
std::string pin_flag(Platform platform);

/// A pinned platform is required too, where no target is named.
std::vector<Requirement> with_pins(std::vector<Requirement> requirements,
                                   const DriverSettings& drivers);

/// The values of the flags, as they were typed.
struct DriverWords {
  std::string cuda_lib;
  std::string rocm_lib;
  std::string module_loading;
  std::string kernel_cache;
  std::string tile_variant;
  bool recompile = false;
  bool no_compile = false;

  /// Declares the flags of a CLI11 command, the same for `gpuvet` and for the workers.
  void add_flags(auto& command) {
    add(command, "--cuda-lib", cuda_lib, "DIR", "GPUVET_CUDA_LIB",
        "Use the NVIDIA driver in this folder");
    add(command, "--rocm-lib", rocm_lib, "DIR", "GPUVET_ROCM_LIB",
        "Use the HIP runtime in this folder");
    add(command, "--module-loading", module_loading, "eager|lazy", "GPUVET_MODULE_LOADING",
        "When the NVIDIA driver loads kernels");
    add(command, "--tile-variant", tile_variant, "vector|wave32|wave64", "GPUVET_TILE_VARIANT",
        "The GEMM that tile-opencl runs (by the device)");
    add_kernel_flags(command);
  }

  void add_kernel_flags(auto& command) {
    add(command, "--kernel-cache", kernel_cache, "DIR", "GPUVET_KERNEL_CACHE",
        "Where gpuvet's compiled kernels are kept");
    command.add_flag("--recompile", recompile, "Use no cached or prebuilt kernel")
        ->envname("GPUVET_RECOMPILE");
    command.add_flag("--no-compile", no_compile, "Use only cached and prebuilt kernels")
        ->envname("GPUVET_NO_COMPILE");
  }

  /// Throws UsageError, as for a mode that CUDA_MODULE_LOADING contradicts.
  DriverSettings interpret(const Environment& environment) const;

 private:
  static void add(auto& command, const char* flag, std::string& word, const char* value,
                  const char* variable, const char* description) {
    command.add_option(flag, word, description)
        ->type_name(value)
        ->envname(variable)
        ->check([](const std::string& text) -> std::string {
          // CLI11 would take the next flag for the value.
          return text.empty() || text.starts_with("--") ? "it needs a value" : "";
        });
  }
};

/// Sets the variable by which the driver learns the mode. Precondition: there is no other thread.
void request_module_loading(ModuleLoading mode);

}  // namespace gpuvet
