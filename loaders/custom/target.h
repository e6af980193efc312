#pragma once

#include "loaders/api/target.h"

namespace gpuvet {

/// A user's own GEMM, behind gemm.h. It runs on the devices of `carrier`, a target whose own GEMM
/// needs no library.
Target custom_target(const std::string& name, const Target& carrier);

}  // namespace gpuvet
