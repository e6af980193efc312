#pragma once

#include <functional>
#include <map>
#include <memory>

#include "kernels/compile/builder.h"

namespace gpuvet::kernels {

enum class BuilderKind { run_time, offline };

inline constexpr std::array builder_kinds{BuilderKind::run_time, BuilderKind::offline};

/// With that cache, the driver would not compile PTX that it has seen, and NVRTC would not log what
/// a kernel uses. Precondition: there is no other thread, and neither has started.
inline void disable_cuda_cache() {
  set_variable("CUDA_CACHE_DISABLE", "1");
}

/// One vendor's compilers, each looked for when it is first wanted.
class Toolchain {
 public:
  /// Throws a std::runtime_error that says why there is none. A VendorError, or a LoadError other
  /// than `not-found`, means that one is installed and broken.
  using Finder = std::function<std::unique_ptr<Builder>(BuilderKind)>;

  explicit Toolchain(Finder find) : find_(std::move(find)) {}

  /// Those of this machine. `driver_version` is as for cuda::load_nvrtc. The context must outlive
  /// it.
  Toolchain(Platform platform, const LoadContext& context, int driver_version = 0);

  /// Null if there is none.
  const Builder* builder(BuilderKind kind);

  /// Why each of those that were looked for is missing.
  const std::vector<std::string>& absences() const { return absences_; }

  /// Why the first of them that is installed does not work.
  const std::optional<Diagnostic>& failure() const { return failure_; }

 private:
  Finder find_;
  std::map<BuilderKind, std::unique_ptr<Builder>> builders_;
  std::vector<std::string> absences_;
  std::optional<Diagnostic> failure_;
};

}  // namespace gpuvet::kernels
