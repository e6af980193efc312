#include <algorithm>
#include <set>

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/os/files.h"
#include "core/os/host.h"
#include "core/text/text.h"

namespace gpuvet {

int usable_cpu_count() {
  const std::vector<int> cpus = usable_cpus();
  return static_cast<int>(cpus.empty() ? ::sysconf(_SC_NPROCESSORS_ONLN) : std::ssize(cpus));
}

int usable_core_count() {
  std::set<std::string> cores;
  for (const int cpu : usable_cpus()) {
    const std::string name = "cpu" + std::to_string(cpu);
    cores.insert(try_read_file("/sys/devices/system/cpu/" + name + "/topology/thread_siblings")
                     .value_or(name));
  }
  return cores.empty() ? usable_cpu_count() : static_cast<int>(cores.size());
}

std::vector<int> usable_cpus(int thread_id) {
  std::vector<int> cpus;
  if (cpu_set_t set; ::sched_getaffinity(thread_id, sizeof set, &set) == 0) {
    for (int cpu = 0; std::ssize(cpus) < CPU_COUNT(&set); ++cpu) {
      if (CPU_ISSET(cpu, &set)) {
        cpus.push_back(cpu);
      }
    }
  }
  return cpus;
}

bool set_usable_cpus(const std::vector<int>& cpus, int thread_id) {
  cpu_set_t set{};
  for (const int cpu : cpus) {
    CPU_SET(cpu, &set);
  }
  return ::sched_setaffinity(thread_id, sizeof set, &set) == 0;
}

int calling_thread() {
  return static_cast<int>(::syscall(SYS_gettid));  // gettid() needs glibc 2.30.
}

std::vector<RunningThread> running_threads() {
  // Fields of /proc/PID/stat, counted from after the name, which may contain spaces and ')'.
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

}  // namespace gpuvet
