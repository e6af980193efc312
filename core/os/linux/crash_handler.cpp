#include "core/os/crash_handler.h"

#include <array>
#include <csignal>

#include <unistd.h>

namespace gpuvet {
namespace {

constexpr unsigned crash_handler_timeout_seconds = 5;

void (*crash_callback)() = nullptr;
std::array<struct sigaction, NSIG> previous_crash_actions;

void handle_crash(int signal) {
  ::sigaction(signal, &previous_crash_actions[signal], nullptr);
  ::alarm(crash_handler_timeout_seconds);
  crash_callback();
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
