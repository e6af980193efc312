#include "core/os/crash_handler.h"

#include <csignal>
#include <cstdio>
#include <thread>

#include <gtest/gtest.h>

namespace gpuvet {
namespace {

void crash_in_two_threads() {
  set_crash_handler([] {
    std::thread([] {
      sigset_t none;
      sigemptyset(&none);
      pthread_sigmask(SIG_SETMASK, &none, nullptr);
      std::raise(SIGABRT);
    }).detach();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    std::fputs("the whole report", stderr);
  });
  std::raise(SIGABRT);
}

TEST(CrashHandlerDeathTest, ASecondThreadsCrashDoesNotCutTheReportShort) {
  EXPECT_EXIT(crash_in_two_threads(), testing::KilledBySignal(SIGABRT), "the whole report");
}

}  // namespace
}  // namespace gpuvet
