#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "core/os/files.h"

namespace gpuvet {

using Seconds = std::chrono::duration<double>;

class Stopwatch {
 public:
  Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

std::string gpuvet_version();

/// The folder that holds bin/, lib/ and share/: the build tree or the unpacked tarball.
fs::path install_prefix();

int own_process_id();
std::string host_name();
std::string kernel_release();
std::string cpu_model();
double cpu_mhz();
bool cpu_scaling_enabled();
/// The CPUs that this process may run on.
int usable_cpu_count();
/// Their numbers, in order; empty if they cannot be read.
std::vector<int> usable_cpus();
/// Keeps the calling thread on that CPU, if the system allows it.
void pin_thread_to(int cpu);
std::uint64_t total_memory_bytes();
std::uint64_t available_memory_bytes();

/// CPU time of all this process's threads.
Seconds process_cpu_time();

/// ISO 8601 in UTC, to the microsecond, so that text order is time order.
std::string utc_now();

/// Such as 2026-01-31.
inline std::string utc_today() {
  return utc_now().substr(0, 10);
}

bool stderr_is_terminal();

}  // namespace gpuvet
