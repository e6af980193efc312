// Preloaded into the program that is exercised, and so into all that it starts. Otherwise make, a
// test runner or a supervisor would turn a crash into what looks like a clean error exit.

#include <cerrno>
#include <csignal>

#include "sim/exercise/witness_log.h"
#include "sim/exercise/witnesses.h"

namespace gpuvet::sim::witness {
namespace {

constinit Log crashes;

void record_and_die(int signal) {
  crashes.add(static_cast<char>('A' + signal), program_invocation_short_name);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// So that the handler can run when the main thread has overflowed its own.
void add_spare_stack() {
  static std::array<char, 1 << 17> bytes;
  stack_t stack{};
  if (::sigaltstack(nullptr, &stack) == 0 && stack.ss_flags == SS_DISABLE) {
    stack = {.ss_sp = bytes.data(), .ss_flags = 0, .ss_size = bytes.size()};
    ::sigaltstack(&stack, nullptr);
  }
}

[[gnu::constructor]] void watch_for_crashes() {
  crashes.name(crash_log);
  add_spare_stack();
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    struct sigaction action{};
    if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
      action.sa_handler = record_and_die;
      action.sa_flags = SA_ONSTACK;
      ::sigaction(signal, &action, nullptr);
    }
  }
}

}  // namespace
}  // namespace gpuvet::sim::witness
