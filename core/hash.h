#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace gpuvet {

/// XXH3. It is the same on every machine and in every release, so derived seeds are reproducible.
std::uint64_t hash(std::span<const std::byte> bytes, std::uint64_t seed = 0);

inline std::uint64_t hash(std::string_view text, std::uint64_t seed = 0) {
  return hash(std::as_bytes(std::span(text)), seed);
}

}  // namespace gpuvet
