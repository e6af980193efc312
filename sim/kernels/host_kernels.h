#pragma once

// gpuvet's own kernels, compiled for the host from the source that a GPU gets.

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace gpuvet::sim::host {

/// Rows of adjacent bytes that a kernel uses, counted from a pointer that it was given.
struct Reach {
  std::int64_t first = 0;
  std::int64_t row_bytes = 0;
  std::int64_t rows = 1;
  std::int64_t row_pitch = 0;
  std::int64_t slabs = 1;
  std::int64_t slab_pitch = 0;
};

struct HostLaunch {
  std::int64_t blocks = 0;
  int threads = 0;
  unsigned shared_bytes = 0;
  void** parameters = nullptr;
  /// Gives the host's address for a device's, or throws if the kernel may not go there.
  std::function<void*(const char* role, const void* pointer, const Reach&)> resolve;
};

struct HostWork {
  double flops = 0;
  std::function<void()> run;
};

struct HostKernel {
  int registers = 32;  // A likely figure: nothing here allocates any.
  int shared_bytes = 0;
  int team_threads = 0;  // The only size of block that it takes; 0 for any.
  /// Copies the arguments. Throws what `resolve` does, or std::invalid_argument.
  std::function<HostWork(const HostLaunch&)> prepare;
};

std::optional<HostKernel> find_host_kernel(std::string_view name);

}  // namespace gpuvet::sim::host
