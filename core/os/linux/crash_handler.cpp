#include "core/os/crash_handler.h"

#include <array>
#include <atomic>
#include <csignal>
#include <utility>

#include <unistd.h>

namespace gpuvet {
namespace {

constexpr unsigned crash_handler_timeout_seconds = 5;

void (*crash_callback)() = nullptr;
std::array<struct sigaction, NSIG> previous_crash_actions;

void handle_crash(int signal) {
  static std::atomic_flag is_reporting;
  thread_local bool has_crashed = false;
  if (!std::exchange(has_crashed, true)) {
    // A library's threads often crash together. The others must not end the first one's report.
    while (is_reporting.test_and_set()) {
      ::pause();
    }
    ::alarm(crash_handler_timeout_seconds);
    crash_callback();
  }
  ::sigaction(signal, &previous_crash_actions[signal], nullptr);
  ::raise(signal);
}

}  // namespace

// SIGFPE is left alone, because some libraries handle it in normal operation.
void set_crash_handler(void (*handler)()) {
  crash_callback = handler;
  struct sigaction action{};
  action.sa_handler = handle_crash;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) {
    ::sigaction(signal, &action, &previous_crash_actions[signal]);
  }
}

}  // namespace gpuvet
