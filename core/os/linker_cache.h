#pragma once

#include <string_view>
#include <vector>

#include "core/os/files.h"

namespace gpuvet {

/// The libraries in glibc's /etc/ld.so.cache, in the order in which it tries them, without the
/// builds for particular CPUs. A damaged cache gives what can be read of it.
std::vector<fs::path> parse_linker_cache(std::string_view bytes);

}  // namespace gpuvet
