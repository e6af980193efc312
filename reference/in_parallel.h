#pragma once

#include <algorithm>
#include <cstdint>
#include <thread>
#include <vector>

#include "core/os/host.h"

namespace gpuvet {

/// Calls `work(first, end)` for ranges that cover 0 to `elements`, each on a thread of its own.
inline void in_parallel(std::int64_t elements, const auto& work) {
  constexpr std::int64_t worth_a_thread = 1 << 20;
  const std::int64_t parts =
      elements < 2 * worth_a_thread
          ? 1
          : std::min<std::int64_t>(elements / worth_a_thread, usable_cpu_count());
  const std::int64_t share = elements / parts;
  std::vector<std::jthread> threads;
  for (std::int64_t part = 0; part + 1 < parts; ++part) {
    threads.emplace_back(work, part * share, (part + 1) * share);
  }
  work((parts - 1) * share, elements);
}

}  // namespace gpuvet
