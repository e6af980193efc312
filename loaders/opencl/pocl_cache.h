#pragma once

#include "core/os/environment.h"

namespace gpuvet::opencl {

/// PoCL lists no device if it cannot write its cache, as with a read-only home folder. In that
/// case, this points it to a private folder under $TMPDIR, unless the user has set one.
/// Precondition: there is no other thread yet.
void ensure_pocl_cache(const Environment& environment);

/// Text to append to a "no device" message; empty if PoCL can write its cache.
std::string pocl_cache_note();

}  // namespace gpuvet::opencl
