#include "core/os/linker_cache.h"

#include <array>
#include <climits>
#include <cstdint>
#include <cstring>

namespace gpuvet {
namespace {

constexpr std::string_view cache_magic = "glibc-ld.so.cache1.1";

struct CacheHeader {
  std::array<char, cache_magic.size()> magic;
  std::uint32_t entries;
  std::array<std::uint32_t, 6> unused;
};

struct CacheEntry {
  std::uint32_t flags;
  std::uint32_t name_offset;  // Both offsets count from the header.
  std::uint32_t path_offset;
  std::uint32_t unused;
  std::uint64_t cpu_features;
};

}  // namespace

std::vector<fs::path> parse_linker_cache(std::string_view bytes) {
  // Before glibc 2.32 a table in an older format comes first.
  bytes.remove_prefix(std::min(bytes.find(cache_magic), bytes.size()));
  CacheHeader header{};
  if (bytes.size() < sizeof header) {
    return {};
  }
  std::memcpy(&header, bytes.data(), sizeof header);

  std::vector<fs::path> libraries;
  const std::size_t room = (bytes.size() - sizeof header) / sizeof(CacheEntry);
  for (std::size_t i = 0; i < std::min<std::size_t>(header.entries, room); ++i) {
    CacheEntry entry{};
    std::memcpy(&entry, bytes.data() + sizeof header + i * sizeof entry, sizeof entry);
    const std::string_view text =
        bytes.substr(std::min<std::size_t>(entry.path_offset, bytes.size()), PATH_MAX);
    if (const auto end = text.find('\0');
        entry.cpu_features == 0 && text.starts_with('/') && end != std::string_view::npos) {
      libraries.emplace_back(text.substr(0, end));
    }
  }
  return libraries;
}

}  // namespace gpuvet
