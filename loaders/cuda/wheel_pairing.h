#pragma once

#include <optional>

#include "loaders/api/load_context.h"

namespace gpuvet::cuda {

/// A `mixed-install` problem if `cublas` is a wheel's, and a Python program that loads it gets the
/// cuBLASLt of another release. The wheel finds its own by RUNPATH, which yields to
/// LD_LIBRARY_PATH.
std::optional<Diagnostic> check_wheel_pairing(const fs::path& cublas, const LoadContext& context);

}  // namespace gpuvet::cuda
