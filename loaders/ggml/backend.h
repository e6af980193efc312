#pragma once

#include <memory>
#include <string>
#include <vector>

#include "loaders/ggml/drivers/driver.h"
#include "model/device/family.h"

namespace gpuvet::ggml {

/// A backend of ggml that gpuvet can test.
struct BackendKind {
  std::string name;  // As in libggml-NAME.so.
  Platform platform;
  std::string reg_function;
  std::unique_ptr<BackendDriver> (*make_driver)(const LoadContext&);
  std::vector<std::string> variable_prefixes;
  GgmlRole role = GgmlRole::gpu;

  std::string target_name() const { return "ggml-" + name; }
};

/// Loads libggml-base and the one backend. Throws LoadError or VendorError.
std::unique_ptr<Backend> load_backend(const BackendKind& kind, const LoadContext& context);

}  // namespace gpuvet::ggml
