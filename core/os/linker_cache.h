#pragma once

#include <string_view>
#include <vector>

#include "core/os/files.h"

namespace gpuvet {

/// Lists the libraries in glibc's /etc/ld.so.cache in search order, without the CPU-specific
/// (hwcap) builds. For a damaged cache, returns the entries that can be read.
std::vector<fs::path> parse_linker_cache(std::string_view bytes);

}  // namespace gpuvet
