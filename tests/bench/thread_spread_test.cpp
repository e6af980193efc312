#include "bench/harness/thread_spread.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include <gtest/gtest.h>
#include <pthread.h>

namespace gpuvet::test {
namespace {

class ThreadSpread : public testing::Test {
 protected:
  void SetUp() override { spinner_id_.wait(0); }

  cpu_set_t spinner_cpus() const {
    cpu_set_t cpus;
    ::sched_getaffinity(spinner_id_, sizeof cpus, &cpus);
    return cpus;
  }

  int spread_with_both_on(int cpu) const {
    return bench::spread_threads({{calling_thread(), cpu}, {spinner_id_, cpu}});
  }

  std::atomic<pid_t> spinner_id_ = 0;
  std::jthread spinner_{[this](const std::stop_token& stop) {
    // This name would confuse a careless parser of /proc/self/task/*/stat.
    ::pthread_setname_np(::pthread_self(), "a) S 1 (b");
    spinner_id_ = calling_thread();
    spinner_id_.notify_one();
    while (!stop.stop_requested()) {
    }
  }};
};

TEST_F(ThreadSpread, AThreadThatSharesACpuMovesAndKeepsItsAffinity) {
  const cpu_set_t before = spinner_cpus();
  EXPECT_EQ(spread_with_both_on(::sched_getcpu()), CPU_COUNT(&before) > 1 ? 1 : 0);
  const cpu_set_t after = spinner_cpus();
  EXPECT_TRUE(CPU_EQUAL(&before, &after));
  EXPECT_EQ(bench::spread_threads({{calling_thread(), 0}, {spinner_id_, 1}}), 0);
}

TEST_F(ThreadSpread, APinnedThreadIsListedAndDoesNotMove) {
  const int cpu = ::sched_getcpu();
  cpu_set_t only{};
  CPU_SET(cpu, &only);
  ASSERT_EQ(::sched_setaffinity(spinner_id_, sizeof only, &only), 0);
  const std::vector<RunningThread> threads = running_threads();
  EXPECT_EQ(threads.at(0).id, calling_thread());
  const auto spinner = std::ranges::find(threads, spinner_id_.load(), &RunningThread::id);
  ASSERT_NE(spinner, threads.end());
  EXPECT_EQ(spinner->cpu, cpu);
  EXPECT_EQ(spread_with_both_on(cpu), 0);
}

}  // namespace
}  // namespace gpuvet::test
