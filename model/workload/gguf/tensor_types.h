#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/dtype.h"

namespace gpuvet::gguf {

/// Returns nullopt if gpuvet lacks the type.
std::optional<DType> weight_type_of(std::uint32_t ggml_type);

/// Returns ggml's name in lower case, such as "q2_k", for a type that gpuvet lacks.
std::string name_of_missing_type(std::uint32_t ggml_type);

}  // namespace gpuvet::gguf
