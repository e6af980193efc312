#pragma once

#include <optional>

#include "core/os/files.h"
#include "model/workload/user_workload.h"

namespace gpuvet {

/// How a model is run. Only a config.json and a GGUF file take these.
struct ModelOptions {
  std::vector<std::int64_t> tokens;  // Empty for the default.
  std::optional<std::int64_t> tensor_parallel;
};

/// Reads whatever --shapes names: a shapes file, a library's log, or a model's config.json, GGUF
/// file or folder. The result has at least one row. Throws UsageError that names the file.
UserWorkload read_workload(const fs::path& path, const ModelOptions& options = {});

}  // namespace gpuvet
