#pragma once

#include "core/os/environment.h"

namespace gpuvet::opencl {

/// PoCL shows no device if it cannot write its cache, as under a read-only home. This then points
/// it to a private folder under $TMPDIR, unless the user has named one.
/// Precondition: there is no other thread yet.
void give_pocl_a_cache(const Environment& environment);

/// Words to end a sentence about a missing device with; empty if PoCL can write its cache.
std::string pocl_cache_note();

}  // namespace gpuvet::opencl
