#pragma once

#include <optional>

#include "loaders/discovery/library.h"

namespace gpuvet::rocm {

/// A `no-kernels-for-arch` problem, unless the kernel folder of rocBLAS or hipBLASLt has files for
/// the architecture. If it has none at all, on an Instinct GPU, the problem is
/// `missing-dependency`.
std::optional<Diagnostic> check_tensile_files(const Library& blas, const std::string& architecture,
                                              const LoadContext& context);

}  // namespace gpuvet::rocm
