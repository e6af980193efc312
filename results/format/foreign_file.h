#pragma once

// The JSON that any Google Benchmark program writes, in the forms of all its releases.

#include "core/os/files.h"
#include "model/result/result.h"

namespace gpuvet {

/// read_result(), but it takes such a file too. That gives one run, with a measurement for each
/// benchmark and a round for each repetition.
Result read_any_result(const fs::path& path);

}  // namespace gpuvet
