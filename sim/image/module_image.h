#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gpuvet::sim {

enum class ImageFormat { unknown, ptx, cubin, code_object };

struct KernelSymbol {
  std::string name;
  std::uint64_t shared_bytes = 0;  // Static shared memory.

  bool operator==(const KernelSymbol&) const = default;
};

struct GlobalSymbol {
  std::string name;
  std::uint64_t bytes = 0;
  std::string initial;  // The first bytes of the initial value; the rest are zero.

  bool operator==(const GlobalSymbol&) const = default;
};

/// A module's declarations. The simulator does not read its code.
struct ModuleImage {
  ImageFormat format = ImageFormat::unknown;
  std::string architecture;  // Such as "sm_90a" or "gfx942:xnack-".
  int ptx_version = 0;       // 87 for 8.7.
  std::vector<KernelSymbol> kernels;
  std::vector<GlobalSymbol> globals;
};

inline constexpr std::uint64_t max_variable_bytes = std::uint64_t{1} << 40;

/// The message is suitable for a compiler log.
class BadImage : public std::runtime_error {
  using runtime_error::runtime_error;
};

/// Finds the end of an image from its contents, because module loads take no length. Throws
/// BadImage.
std::string_view image_at(const void* start);

ImageFormat format_of(std::string_view bytes);

/// Accepts any bytes, and throws only BadImage.
ModuleImage read_image(std::string_view bytes);

/// The inverse of `read_image`. Precondition: the format and the architecture are known.
std::string write_image(const ModuleImage& image);

/// Stands in for a compiler: finds the kernels and variables that CUDA or HIP source declares.
/// Throws BadImage.
ModuleImage scan_source(std::string_view source);

}  // namespace gpuvet::sim
