#pragma once

// ggml says why a backend failed only in its log.

#include <string>
#include <vector>

#include "loaders/ggml/ggml_api.h"

namespace gpuvet::ggml {

/// Starts to keep ggml's log. Warnings and errors still go to stderr, since an abort may follow.
void capture_log(const GgmlApi& api);

/// The start of the log, which is where the backends describe their devices.
std::vector<std::string> logged_lines();

}  // namespace gpuvet::ggml
