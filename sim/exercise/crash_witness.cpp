// Preloaded into the program that is exercised, and so into all that it starts. Otherwise make, a
// test runner or a supervisor would turn a crash into what looks like a clean error exit.

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <unistd.h>

#include "sim/exercise/witnesses.h"

namespace gpuvet::sim::witness {
namespace {

std::array<char, 4096> log_path;
std::array<char, 128> log_line;  // It starts with room for the signal's two digits.

void record_and_die(int signal) {
  log_line[0] = static_cast<char>('0' + signal / 10);
  log_line[1] = static_cast<char>('0' + signal % 10);
  const int log = ::open(log_path.data(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  [[maybe_unused]] const auto written = ::write(log, log_line.data(), std::strlen(log_line.data()));
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

[[gnu::constructor]] void watch_for_crashes() {
  const char* const folder = std::getenv(folder_variable);
  if (folder == nullptr) {
    return;
  }
  std::snprintf(log_path.data(), log_path.size(), "%s/%s", folder, crash_log);
  std::snprintf(log_line.data(), log_line.size(), "00 %.100s\n", program_invocation_short_name);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    struct sigaction action{};
    if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
      action.sa_handler = record_and_die;
      action.sa_flags = SA_ONSTACK;  // Go demands it.
      ::sigaction(signal, &action, nullptr);
    }
  }
}

}  // namespace
}  // namespace gpuvet::sim::witness
