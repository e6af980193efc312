#include "core/os/crash_handler.h"

#include <array>
#include <csignal>

#include <unistd.h>

namespace gpuvet {
namespace {

constexpr unsigned seconds_to_speak = 5;

void (*last_words)() = nullptr;
std::array<struct sigaction, NSIG> earlier_actions;

void speak_and_die(int signal) {
  ::sigaction(signal, &earlier_actions[signal], nullptr);
  ::alarm(seconds_to_speak);
  last_words();
  ::raise(signal);
}

}  // namespace

// Not SIGFPE, which PoCL handles as part of its work.
void set_last_words(void (*speak)()) {
  last_words = speak;
  struct sigaction action{};
  action.sa_handler = speak_and_die;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) {
    ::sigaction(signal, &action, &earlier_actions[signal]);
  }
}

}  // namespace gpuvet
