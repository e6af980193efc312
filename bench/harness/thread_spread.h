#pragma once

#include <vector>

#include "core/os/host.h"

namespace gpuvet::bench {

/// Linux may start a library's threads on their parent's CPU, and take a second to part them. Until
/// then each of their spinning barriers costs a time slice. This moves such threads to CPUs that
/// the process leaves idle, and returns how many. Each keeps the CPUs that it was allowed.
int spread_threads(const std::vector<RunningThread>& threads = running_threads());

}  // namespace gpuvet::bench
