#include "runner/supervisor/scheduler.h"

#include <atomic>
#include <latch>
#include <mutex>
#include <set>

#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

gpuvet::Run run_on_gpu(const std::string& target, int index, bool has_uuid = true) {
  gpuvet::Run run = sample_run(target);
  run.device_stack.device.index = index;
  run.device_stack.device.uuid = has_uuid ? "GPU-0" + std::to_string(index) : "";
  return run;
}

/// Of the first two.
bool can_share_time(std::vector<gpuvet::Run> runs) {
  std::vector<gpuvet::Run*> all;
  std::ranges::transform(runs, std::back_inserter(all), [](gpuvet::Run& run) { return &run; });
  return can_run_together(runs.at(0), runs.at(1), all);
}

TEST(Scheduler, OnlyRunsKnownToBeOnDifferentGpusRunTogether) {
  EXPECT_TRUE(can_share_time(
      {run_on_gpu("cublas", 0), run_on_gpu("cublaslt", 1), run_on_gpu("cublaslt", 0)}));
  EXPECT_FALSE(can_share_time({run_on_gpu("cublas", 0), run_on_gpu("cublaslt", 0)}));
  EXPECT_TRUE(can_share_time({run_on_gpu("rocblas", 0, false), run_on_gpu("rocblas", 1, false)}));
  EXPECT_FALSE(can_share_time({run_on_gpu("cublas", 0), run_on_gpu("clblast", 1, false)}));
  gpuvet::Run on_cpu = run_on_gpu("cublas", 1);
  on_cpu.device_stack.device.kind = DeviceKind::cpu;
  EXPECT_FALSE(can_share_time({run_on_gpu("cublas", 0), on_cpu}));
}

TEST(Scheduler, UuidsOfStacksWithNoneInCommonMayNameOneCard) {
  gpuvet::Run on_opencl = run_on_gpu("clblast", 0);
  on_opencl.device_stack.device.uuid = "GPU-abcdef";
  EXPECT_FALSE(can_share_time({run_on_gpu("rocblas", 0), on_opencl}));
}

TEST(Scheduler, UsesEveryGpuAtOnceUpToTheJobsAndNoneTwice) {
  std::vector<gpuvet::Run> runs;
  for (const char* target : {"cublas", "cublaslt"}) {
    for (int index = 0; index < 4; ++index) {
      runs.push_back(run_on_gpu(target, index));
    }
  }
  std::vector<gpuvet::Run*> all;
  std::ranges::transform(runs, std::back_inserter(all), [](gpuvet::Run& run) { return &run; });
  for (const auto& [jobs, at_once] :
       {std::pair{std::optional<std::int64_t>(), 4}, {2, 2}, {1, 1}}) {
    std::mutex mutex;
    std::set<int> busy;
    std::size_t most_busy = 0;
    std::atomic<int> started = 0;
    std::latch first_ones(at_once);  // It opens only if that many run at once.
    for_each_run(all, jobs, [&](gpuvet::Run& run) {
      std::unique_lock lock(mutex);
      EXPECT_TRUE(busy.insert(run.device_stack.device.index).second);
      most_busy = std::max(most_busy, busy.size());
      lock.unlock();
      if (started++ < at_once) {
        first_ones.arrive_and_wait();
      }
      lock.lock();
      busy.erase(run.device_stack.device.index);
    });
    EXPECT_EQ(most_busy, at_once);
    EXPECT_EQ(started, 8);
  }
  EXPECT_THROW(for_each_run(all, {}, [](gpuvet::Run&) { throw UsageError("no"); }), UsageError);
}

}  // namespace
}  // namespace gpuvet::test
