#pragma once

#include <memory>

#include "core/os/host.h"
#include "kernels/compile/builder.h"

namespace gpuvet::kernels {

/// Below a worker's own deadline, so that the compiler gets the blame for its hang.
inline constexpr Seconds compiler_deadline{100};

/// nvcc or hipcc. Throws Error if there is none, or if it cannot say its version.
std::unique_ptr<Builder> find_offline_builder(Platform platform, const LoadContext& context,
                                              Seconds deadline = compiler_deadline);

}  // namespace gpuvet::kernels
