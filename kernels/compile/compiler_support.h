#pragma once

#include <string>

namespace gpuvet::kernels {

/// Whether a compiler of this CUDA or ROCm release, such as "12.4", is known to build for the
/// architecture, so that a failure is its fault. True if the release is unknown.
bool must_build_for(const std::string& architecture, const std::string& release);

}  // namespace gpuvet::kernels
