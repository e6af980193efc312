#pragma once

#include <string>
#include <vector>

#include "loaders/api/platform_descriptor.h"

namespace gpuvet::kernels {

struct BuildJob {
  Platform platform;
  std::string text;
  std::string architecture;  // Such as "sm_90", "compute_90" (for PTX) or "gfx942".
  int register_cap = 0;      // A flag for NVIDIA's compilers. AMD's reads it from the source.
  std::vector<fs::path> include_folders;

  std::vector<std::string> flags() const {
    return descriptor_of(platform).compilers.flags(register_cap);
  }
};

struct BuilderInfo {
  std::string origin;    // Such as "nvrtc".
  std::string title;     // Such as "NVRTC 13.0".
  std::string identity;  // Differs between any two releases.
  std::string release;   // The CUDA or ROCm release, such as "13.0"; empty if unknown.
};

/// A run-time or an offline compiler.
class Builder : Immovable {
 public:
  explicit Builder(BuilderInfo info) : info_(std::move(info)) {}
  virtual ~Builder() = default;

  const BuilderInfo& info() const { return info_; }

  /// Throws a std::runtime_error that contains the compiler's output.
  virtual Compiled build(const BuildJob& job) const = 0;

 private:
  BuilderInfo info_;
};

/// True if this CUDA or ROCm release, such as "12.4", is known to support the architecture, so that
/// a build failure is the compiler's fault. Also true if the release is unknown.
bool compiler_supports(const std::string& architecture, const std::string& release);

}  // namespace gpuvet::kernels
