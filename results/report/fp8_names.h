#pragma once

// An MI300 has only the FNUZ formats of FP8, and an H100 only the OCP ones. A GEMM does the same
// work and moves the same bytes in either, so the reports rank them together.

#include "core/text/text.h"
#include "model/dtype.h"

namespace gpuvet {

/// The name that a data type, or the id of a problem or timing, has in the OCP formats.
inline std::string ocp_name(std::string name) {
  name = replace_all(std::move(name), name_of(DType::e4m3_fnuz), name_of(DType::e4m3));
  return replace_all(std::move(name), name_of(DType::e5m2_fnuz), name_of(DType::e5m2));
}

}  // namespace gpuvet
