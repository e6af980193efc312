// Preloaded into the exercised program and its children to log their crashes. Otherwise make, a
// test runner or a supervisor would turn a crash into what looks like a clean error exit.

#include <cerrno>
#include <csignal>

#include "sim/hooks/hook_log.h"
#include "sim/hooks/hooks.h"

namespace gpuvet::sim::hooks {
namespace {

constinit HookLog crashes;

void record_and_die(int signal) {
  crashes.add(static_cast<char>('A' + signal), program_invocation_short_name);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Lets the handler run after the main thread has overflowed its stack.
void add_alternate_stack() {
  static std::array<char, 1 << 17> bytes;
  stack_t stack{};
  if (::sigaltstack(nullptr, &stack) == 0 && stack.ss_flags == SS_DISABLE) {
    stack = {.ss_sp = bytes.data(), .ss_flags = 0, .ss_size = bytes.size()};
    ::sigaltstack(&stack, nullptr);
  }
}

[[gnu::constructor]] void watch_for_crashes() {
  crashes.name(crash_log);
  add_alternate_stack();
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
}  // namespace gpuvet::sim::hooks
