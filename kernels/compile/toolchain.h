#pragma once

#include <functional>
#include <map>
#include <memory>

#include "kernels/compile/builder.h"

namespace gpuvet::kernels {

enum class BuilderKind { run_time, offline };

inline constexpr std::array builder_kinds{BuilderKind::run_time, BuilderKind::offline};

/// With the vendor's cache on, the driver would skip compiling PTX that it has seen, and NVRTC
/// would not log resource usage. Call this before any thread, driver or compiler starts.
inline void disable_vendor_cache(Platform platform) {
  if (const std::string& name = descriptor_of(platform).compilers.cache_off_variable;
      !name.empty()) {
    set_variable(name, "1");
  }
}

/// Shorter than a worker's deadline, so that a hang is blamed on the compiler.
inline constexpr Seconds compiler_deadline{100};

/// Finds nvcc or hipcc. Throws Error if it is missing, and LoadError if `--version` fails.
std::unique_ptr<Builder> find_offline_builder(Platform platform, const LoadContext& context,
                                              Seconds deadline = compiler_deadline);

/// One vendor's compilers. Each is searched for on first use.
class Toolchain {
 public:
  /// Finds a compiler, or throws a std::runtime_error that says why not. A VendorError, or a
  /// LoadError other than `not-found`, means that the compiler is installed but broken.
  using Finder = std::function<std::unique_ptr<Builder>(BuilderKind)>;

  Toolchain(Platform platform, Finder find) : platform_(platform), find_(std::move(find)) {}

  /// Uses the installed compilers. `driver_version` is Backend::driver_version(). The context must
  /// outlive the toolchain.
  Toolchain(Platform platform, const LoadContext& context, int driver_version = 0);

  Platform platform() const { return platform_; }

  /// Returns null if that compiler is unavailable.
  const Builder* builder(BuilderKind kind);

  /// Why each compiler that was searched for is unavailable.
  const std::vector<std::string>& missing() const { return missing_; }

  /// The diagnostic of the first compiler that is installed but broken.
  const std::optional<Diagnostic>& failure() const { return failure_; }

 private:
  Platform platform_;
  Finder find_;
  std::map<BuilderKind, std::unique_ptr<Builder>> builders_;
  std::vector<std::string> missing_;
  std::optional<Diagnostic> failure_;
};

}  // namespace gpuvet::kernels
