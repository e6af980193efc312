#pragma once

// The files of a GGUF model. llama-gguf-split cuts a large model into parts, each with a header.

#include "core/os/files.h"
#include "model/workload/gguf/header.h"

namespace gpuvet::gguf {

/// Returns the header of the whole model, given that of its file or of any one of its parts.
/// Throws UsageError that names a part that is missing or does not belong.
Header with_other_parts(Header header, const fs::path& path);

/// Returns one file of each model in a folder, whatever the files are called. Adapters and
/// multimodal projectors are not models.
std::vector<fs::path> models_in(const fs::path& folder);

/// False for the other things that are stored as GGUF, such as a LoRA adapter.
bool is_model(const Header& header);

}  // namespace gpuvet::gguf
