// On a real OpenCL driver, whose streams run by themselves.

#include "bench/harness/trial.h"

#include <thread>

#include "bench/occupancy/probe_workloads.h"
#include "kernels/targets/targets.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class Holding : public testing::Test {
 protected:
  void SetUp() override {
    try {
      backend_ = tile_opencl_target().load(context_);
    } catch (const LoadError& error) {
      GTEST_SKIP() << error.what();
    }
    engine_ = std::make_unique<GemmContext>(*backend_, 0);
  }

  bool launches_are_timed(bench::Waiting waiting) const {
    Seconds check_time{};
    // The simulated clock's plan holds the stream however slow this machine is.
    return bench::Trial(make_empty_launch(*engine_, waiting), {.clock = bench::Clock::simulated},
                        check_time)
        .sample()
        .has(sample_flag::launches_timed);
  }

  LoadContext context_{current_environment()};
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<GemmContext> engine_;
};

TEST_F(Holding, StartsNothingUntilItIsLetGo) {
  Stream& stream = engine_->stream();
  const auto before = engine_->device().create_event();
  const auto after = engine_->device().create_event();
  stream.record(*before);
  stream.synchronize();
  ASSERT_TRUE(stream.block(Seconds(60)));
  stream.record(*after);
  std::this_thread::sleep_for(Seconds(0.1));
  EXPECT_TRUE(stream.unblock());
  EXPECT_GE(after->time_since(*before).count(), 0.09);
}

TEST_F(Holding, GivesWayToACallThatWaitsForTheStream) {
  EXPECT_FALSE(launches_are_timed(bench::Waiting::at_the_end));
  EXPECT_TRUE(launches_are_timed(bench::Waiting::after_each));
}

}  // namespace
}  // namespace gpuvet::test
