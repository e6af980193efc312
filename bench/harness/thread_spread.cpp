#include "bench/harness/thread_spread.h"

#include <algorithm>
#include <set>

namespace gpuvet::bench {
namespace {

bool move_to_a_free_cpu(int thread, std::set<int>& taken) {
  const std::vector<int> allowed = usable_cpus(thread);
  for (const int cpu : allowed) {
    if (taken.insert(cpu).second) {
      return set_usable_cpus({cpu}, thread) && set_usable_cpus(allowed, thread);
    }
  }
  return false;
}

}  // namespace

int spread_threads(const std::vector<RunningThread>& threads) {
  std::set<int> taken;
  std::vector<int> crowded;
  for (const auto& [id, cpu] : threads) {
    if (!taken.insert(cpu).second) {
      crowded.push_back(id);
    }
  }
  return static_cast<int>(
      std::ranges::count_if(crowded, [&](int id) { return move_to_a_free_cpu(id, taken); }));
}

}  // namespace gpuvet::bench
