#pragma once

#include <vector>

#include "core/os/host.h"

namespace gpuvet::bench {

/// Moves threads that share a CPU to CPUs that this process leaves idle, and returns how many
/// moved. Their affinity masks are restored afterwards. Linux may start a library's threads on one
/// CPU and take a second to balance them. Until then, every spin barrier costs a time slice.
int spread_threads(const std::vector<RunningThread>& threads = running_threads());

}  // namespace gpuvet::bench
