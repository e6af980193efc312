#include "bench/harness/thread_spread.h"

#include <algorithm>
#include <set>

#include <sys/syscall.h>
#include <unistd.h>

#include "core/os/files.h"
#include "core/text/text.h"

namespace gpuvet::bench {
namespace {

bool move_to_a_free_cpu(pid_t thread, std::set<int>& taken) {
  cpu_set_t allowed;
  if (::sched_getaffinity(thread, sizeof allowed, &allowed) != 0) {
    return false;
  }
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed) && taken.insert(cpu).second) {
      cpu_set_t only{};
      CPU_SET(cpu, &only);
      return ::sched_setaffinity(thread, sizeof only, &only) == 0 &&
             ::sched_setaffinity(thread, sizeof allowed, &allowed) == 0;
    }
  }
  return false;
}

}  // namespace

pid_t calling_thread() {
  // gettid() needs glibc 2.30.
  return static_cast<pid_t>(::syscall(SYS_gettid));
}

std::vector<RunningThread> running_threads() {
  // In proc(5), counted from the field after the name, which may hold anything.
  constexpr std::size_t state_field = 0;
  constexpr std::size_t cpu_field = 36;
  std::vector<RunningThread> threads;
  for (const fs::path& task : list_folder("/proc/self/task")) {
    const std::string stat = try_read_file(task / "stat").value_or("");
    const std::vector<std::string> fields = split(trim(stat.substr(stat.rfind(')') + 1)), ' ');
    if (fields.size() > cpu_field && fields[state_field] == "R") {
      threads.push_back({std::stoi(stat), std::stoi(fields[cpu_field])});
    }
  }
  std::ranges::partition(threads,
                         [](RunningThread thread) { return thread.id == calling_thread(); });
  return threads;
}

int spread_threads(const std::vector<RunningThread>& threads) {
  std::set<int> taken;
  std::vector<pid_t> crowded;
  for (const auto& [id, cpu] : threads) {
    if (!taken.insert(cpu).second) {
      crowded.push_back(id);
    }
  }
  return static_cast<int>(
      std::ranges::count_if(crowded, [&](pid_t id) { return move_to_a_free_cpu(id, taken); }));
}

}  // namespace gpuvet::bench
