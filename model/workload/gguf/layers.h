#pragma once

// Derives a workload from the header of a GGUF model. docs/reference/gguf.md says how.

#include "model/workload/gguf/header.h"
#include "model/workload/read_workload.h"

namespace gpuvet::gguf {

/// Returns the layers that llama.cpp multiplies, in one part for each number of tokens. The result
/// has at least one row. Throws UsageError.
UserWorkload workload_of(const Header& header, const ModelOptions& options);

}  // namespace gpuvet::gguf
