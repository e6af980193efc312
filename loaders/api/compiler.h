#pragma once

// The interface to NVRTC and hipRTC, whose API tables use the same member names.

#include <stdexcept>
#include <string>
#include <vector>

#include "core/immovable.h"
#include "loaders/common/device_facts.h"
#include "loaders/discovery/library.h"

namespace gpuvet {

struct Compiled {
  std::string image;
  std::string log;
};

/// A run-time compiler. It needs no device.
class Compiler : Immovable {
 public:
  virtual ~Compiler() = default;

  virtual const Library& library() const = 0;

  /// Compiles for an architecture such as "sm_90" (a cubin), "compute_90" (PTX) or "gfx942". Throws
  /// Unsupported, or VendorError with the compiler's log.
  virtual Compiled compile(const std::string& source, const std::string& architecture,
                           std::vector<std::string> options) const = 0;
};

template <class Api>
class VendorCompiler final : public Compiler {
 public:
  /// Keeps the version in `library.info` if one is set. Throws VendorError.
  explicit VendorCompiler(Library library) : library_(std::move(library)) {
    int minor = 0;
    const int major = query(library_.api, library_.api.version, &minor);
    if (library_.info.version.empty()) {
      library_.info.version = std::to_string(major) + '.' + std::to_string(minor);
    }
  }

  const Bound<Api>& library() const override { return library_; }

  Compiled compile(const std::string& source, const std::string& architecture,
                   std::vector<std::string> options) const override {
    const Api& api = library_.api;
    options.push_back("--gpu-architecture=" + architecture);
    std::vector<const char*> arguments;
    std::ranges::transform(options, std::back_inserter(arguments), &std::string::c_str);

    const Resource program(
        query(api, api.create_program, source.c_str(), "kernel", 0, nullptr, nullptr),
        [&api](void* handle) { release(api, api.destroy_program, &handle); });
    const auto fetch = [&](const auto& size, const auto& contents) {
      require_function(size);
      require_function(contents);
      std::size_t bytes = 0;
      checked(api, size, program.get(), &bytes);
      std::string text(bytes, '\0');
      if (bytes > 0) {
        checked(api, contents, program.get(), text.data());
      }
      return text;
    };
    const int status =
        api.compile_program(program.get(), static_cast<int>(arguments.size()), arguments.data());
    const std::string log = field_text(fetch(api.log_size, api.log));
    if (status != 0) {
      const VendorError error(api.compile_program.name, status, api.status_name(status));
      throw VendorError(status, error.what() + (log.empty() ? "" : '\n' + log));
    }
    if constexpr (requires { api.ptx; }) {
      if (architecture.starts_with("compute_")) {
        return {fetch(api.ptx_size, api.ptx), log};
      }
    }
    return {fetch(api.code_size, api.code), log};
  }

 private:
  Bound<Api> library_;
};

}  // namespace gpuvet
