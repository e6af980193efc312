// These need a real OpenCL driver, whose streams run concurrently with the host.

#include <thread>

#include "bench/driver/driver_sweep.h"
#include "bench/harness/sampler.h"
#include "tests/bench/opencl_fixture.h"

namespace gpuvet::test {
namespace {

class BlockedStream : public OpenClTest {
 protected:
  static bool launches_are_timed(const bench::Benchmark& benchmark) {
    Seconds check_time{};
    // With a simulated clock, the sampler blocks the stream however slow this machine is.
    return bench::Sampler(benchmark.make_workload(1), {.clock = bench::Clock::simulated},
                          check_time)
        .sample()
        .has(sample_flag::launches_timed);
  }
};

TEST_F(BlockedStream, StartsNothingUntilUnblocked) {
  Stream& stream = context_->stream();
  const auto before = context_->device().create_event();
  const auto after = context_->device().create_event();
  stream.record(*before);
  stream.synchronize();
  ASSERT_TRUE(stream.block(Seconds(60)));
  stream.record(*after);
  // This pause is what the events measure. A slow machine only makes it longer.
  std::this_thread::sleep_for(Seconds(0.1));
  EXPECT_TRUE(stream.unblock());
  EXPECT_GE(after->time_since(*before).count(), 0.09);
}

TEST_F(BlockedStream, TimesOutIfACallWaitsForTheStream) {
  const std::vector<bench::Benchmark> launches = bench::launch_benchmarks(*context_);
  EXPECT_FALSE(launches_are_timed(launches.at(0)));
  EXPECT_TRUE(launches_are_timed(launches.at(1)));  // This one waits after each launch.
}

}  // namespace
}  // namespace gpuvet::test
