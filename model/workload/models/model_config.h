#pragma once

// Derives a workload from a Hugging Face model's config.json. docs/reference/models.md says how.

#include <string_view>

#include "model/workload/read_workload.h"

namespace gpuvet {

/// True if the bytes are a whole JSON object that describes a model, of a known type or not.
bool is_model_config(std::string_view bytes);

/// Returns the model's linear layers, in one part for each number of tokens. Throws UsageError.
UserWorkload parse_model_config(std::string_view bytes, const ModelOptions& options);

/// Returns the config.json or the GGUF file in a model's folder, or in its folder of the Hugging
/// Face cache. Throws UsageError that names the folder.
fs::path find_model_file(const fs::path& folder);

}  // namespace gpuvet
