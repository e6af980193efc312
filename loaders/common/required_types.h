#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/dtype.h"

namespace gpuvet {

enum class GemmLibrary { cublas, cublaslt, rocblas, hipblaslt };

/// The types that a healthy library has on an architecture, such as sm_90 or gfx942:xnack-.
/// `version` is the library's own, but HIP's for hipBLASLt, whose file name may not give one.
std::vector<DType> required_types(GemmLibrary library, std::string_view architecture,
                                  const std::string& version);

}  // namespace gpuvet
