#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace gpuvet::rocm {

/// Such as "gfx90a", from a file's or a device's name; empty if it has none.
inline std::string architecture_in(const std::string& name) {
  const std::string rest = name.substr(std::min(name.find("gfx"), name.size()));
  return rest.substr(0, rest.find_first_of(":.-_"));
}

/// True for the Ryzen AI APUs, whose graphics ROCm supports.
inline bool is_ryzen_ai(const std::string& architecture) {
  return architecture.starts_with("gfx115");
}

/// True for RDNA 3 and 3.5, whose WMMA and DOT2 instructions subtract one low bit too many.
/// docs/reference/error-bounds.md gives the sources.
inline bool has_inexact_sums(const std::string& architecture) {
  return architecture.starts_with("gfx11");
}

/// True for an architecture that only APUs have, according to LLVM's table of AMDGPU processors.
inline bool is_apu(const std::string& architecture) {
  constexpr auto names = std::to_array<std::string_view>(
      {"gfx902", "gfx909", "gfx90c", "gfx1013", "gfx1033", "gfx1035", "gfx1036", "gfx1103"});
  return is_ryzen_ai(architecture) || std::ranges::count(names, architecture_in(architecture)) > 0;
}

}  // namespace gpuvet::rocm
