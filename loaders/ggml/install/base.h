#pragma once

#include "loaders/discovery/library.h"
#include "loaders/ggml/ggml_api.h"
#include "loaders/ggml/install/install.h"

namespace gpuvet::ggml {

/// The libggml-base of an install. Once it is loaded, the backends bind to this copy.
class BaseLibrary : public Bound<GgmlApi> {
 public:
  /// Throws LoadError, with `unsupported-release` for a ggml that gpuvet cannot use.
  BaseLibrary(const Install& install, const LoadContext& context);

  /// Throws LoadError with `unsupported-release`. `why` continues a sentence about the release.
  [[noreturn]] void refuse_release(const std::string& why, const std::string& fix) const;

  /// Throws LoadError with `mixed-install` unless `backend` runs on this copy, and no other does.
  void prove_used_by(const Library& backend) const;

 private:
  void check_functions() const;
  void check_weight_formats() const;
};

/// Returns the build number of the llama.cpp whose libraries are in `folder`, if its files state
/// it.
std::optional<std::int64_t> llama_build_number(const fs::path& folder);

}  // namespace gpuvet::ggml
