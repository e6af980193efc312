#pragma once

#include <vector>

#include <sched.h>

namespace gpuvet::bench {

struct RunningThread {
  pid_t id;
  int cpu;
};

pid_t calling_thread();

/// This process's runnable threads, with the calling thread first.
std::vector<RunningThread> running_threads();

/// Moves threads that share a CPU to CPUs that this process leaves idle, and returns how many
/// moved. Their affinity masks are restored afterwards. Linux may start a library's threads on one
/// CPU and take a second to balance them. Until then, every spin barrier costs a time slice.
int spread_threads(const std::vector<RunningThread>& threads = running_threads());

}  // namespace gpuvet::bench
