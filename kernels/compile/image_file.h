#pragma once

// A compiled kernel on disk: a cache entry, or a prebuilt object.

#include <optional>
#include <string>

#include "kernels/compile/builder.h"

namespace gpuvet::kernels {

inline constexpr std::size_t max_image_bytes = 256 << 20;

struct Image : Compiled {
  std::string compiler;  // A builder's title.
};

/// The file name prefix for this source, these flags and this architecture.
std::string image_stem(const std::string& kernel, const BuildJob& job);

/// The full file name, which also identifies the compiler.
std::string image_name(const std::string& kernel, const BuildJob& job, const BuilderInfo& builder);

std::string encode_image(const Image& image);

/// Returns nullopt if the file is damaged.
std::optional<Image> decode_image(std::string_view bytes);

}  // namespace gpuvet::kernels
