#pragma once

#include "model/config/selection.h"

namespace gpuvet {

/// True for one of ggml's backends, such as ggml-cuda. A stored result has no catalog to ask.
inline bool is_ggml_backend(const TargetSpec& target) {
  return target.name.starts_with("ggml-");
}

inline bool is_ggml_gpu_backend(const TargetSpec& target) {
  return is_ggml_backend(target) && target.name != "ggml-cpu" && target.name != "ggml-blas";
}

}  // namespace gpuvet
