#pragma once

#include <string>
#include <vector>

#include "loaders/api/compiler.h"

namespace gpuvet::kernels {

struct BuildJob {
  std::string text;
  std::string architecture;  // Such as "sm_90", "compute_90" (for PTX) or "gfx942".
  int register_cap = 0;      // For NVIDIA's compilers. AMD's takes it from the source.
  std::vector<fs::path> include_folders;

  bool wants_ptx() const { return architecture.starts_with("compute_"); }

  /// The flags that a vendor's two compilers share. They ask for a log that parse_usage reads.
  std::vector<std::string> flags() const;
};

struct BuilderInfo {
  std::string origin;    // Such as "nvrtc".
  std::string title;     // Such as "NVRTC 13.0".
  std::string identity;  // Differs between any two releases.
  std::string release;   // Of CUDA or ROCm, such as "13.0"; empty if unknown.
};

/// A run-time or an offline compiler.
class Builder : Immovable {
 public:
  explicit Builder(BuilderInfo info) : info_(std::move(info)) {}
  virtual ~Builder() = default;

  const BuilderInfo& info() const { return info_; }

  /// Throws a std::runtime_error that holds the compiler's own words.
  virtual Compiled build(const BuildJob& job) const = 0;

 private:
  BuilderInfo info_;
};

}  // namespace gpuvet::kernels
