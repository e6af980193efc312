// A Trial on a scripted device, whose clock is virtual and whose host does no work.

#include "bench/harness/trial.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

/// Its clock falls from 2000 to 1500 MHz over `ramp` of load, as a power limit makes it. The host's
/// clock runs faster than its own, so each sample says that another process kept it waiting.
struct ScriptedGpu final : Device, Stream, Monitor {
  struct Stamp final : Event {
    Seconds time_since(const Event& start) const override {
      *is_loaded = false;
      return time - static_cast<const Stamp&>(start).time;
    }
    Seconds time{};
    bool* is_loaded = nullptr;
  };

  double clock_mhz() const { return 2000 - 500 * std::min(now / ramp, 1.0); }
  void run_call() {
    now += call_at_2000 * 2000 / clock_mhz();
    is_loaded = true;
    most_held = std::max(most_held, is_held ? ++held : 0);
  }

  std::unique_ptr<Stream> create_stream() override { return nullptr; }
  std::unique_ptr<Event> create_event() override { return std::make_unique<Stamp>(); }
  MemoryLimits memory_limits() const override { return {}; }
  Resource allocate_memory(std::size_t /*bytes*/) override { return {}; }
  Resource allocate_pinned_memory(std::size_t /*bytes*/) override { return {}; }

  void record(Event& event) override {
    static_cast<Stamp&>(event).time = now;
    static_cast<Stamp&>(event).is_loaded = &is_loaded;
  }
  void synchronize() override { is_loaded = false; }
  bool block(Seconds /*timeout*/) override {
    held = 0;
    return is_held = true;
  }
  bool unblock() override { return std::exchange(is_held, false); }
  void* handle() const override { return nullptr; }
  void enqueue_upload(const void* /*from*/, void* /*to*/, size_t /*at*/, size_t /*n*/) override {}
  void enqueue_download(void* /*from*/, size_t /*at*/, void* /*to*/, size_t /*n*/) override {}
  void enqueue_copy(void* /*from*/, void* /*to*/, size_t /*n*/) override {}
  void enqueue_fill(void* /*to*/, std::byte /*value*/, size_t /*n*/) override {}

  DeviceSetup setup() const override { return {}; }
  DeviceReadings read() const override {
    return {.clock_mhz = std::llround(clock_mhz()),
            .power_milliwatts = is_loaded ? 700'000 : 100'000};
  }
  Seconds power_lag() const override { return lag; }
  std::optional<std::int64_t> processes() const override { return 2; }

  Seconds call_at_2000{1.5e-3};
  Seconds ramp{0.07};
  Seconds lag{0.125};
  Seconds now{};
  bool is_loaded = false;
  bool is_held = false;
  int held = 0;
  int most_held = 0;
};

class ScriptedCall final : public bench::Workload {
 public:
  explicit ScriptedCall(ScriptedGpu& gpu) : Workload({0, gpu, gpu}), gpu_(gpu) {}
  void enqueue(bench::Turn /*turn*/) override { gpu_.run_call(); }
  void poison_output() override {}
  void check_output() override {}

 private:
  ScriptedGpu& gpu_;
};

class SteadyState : public testing::Test {
 protected:
  Sample nth_sample(int n, bench::TrialPlan plan) {
    plan.monitor = &gpu_;
    Seconds check_time{};
    bench::Trial trial(std::make_unique<ScriptedCall>(gpu_), plan, check_time);
    while (--n > 0) {
      trial.sample();
    }
    return trial.sample();
  }

  Sample first_sample(const bench::TrialPlan& plan = {}) { return nth_sample(1, plan); }

  ScriptedGpu gpu_;
};

TEST_F(SteadyState, TimingStartsOnceTheClockHasSettled) {
  const Sample sample = first_sample();
  EXPECT_NEAR(sample.nanoseconds, 2e6, 1);
  EXPECT_EQ(sample.telemetry.at("clock_mhz"), 1500);
  EXPECT_FALSE(sample.has(sample_flag::unsettled));
  EXPECT_LT(gpu_.now.count(), 0.16);
}

TEST_F(SteadyState, AClockThatKeepsFallingEndsTheWarmUpAndIsFlagged) {
  gpu_.ramp = Seconds(0.5);
  EXPECT_TRUE(first_sample().has(sample_flag::unsettled));
  EXPECT_LT(gpu_.now.count(), 0.21);
}

TEST_F(SteadyState, ASampleIsSizedByTheDevicesClock) {
  gpu_.ramp = Seconds(1e-9);
  const Sample sample = first_sample();
  EXPECT_NEAR(static_cast<double>(sample.calls) * sample.nanoseconds * 1e-9, 0.011, 0.002);
}

TEST_F(SteadyState, EnergyIsFromTheSamplesOwnLoadOnceTheSensorHasCaughtUp) {
  const bench::Pacing first_round = bench::steady_state.long_enough_for(gpu_.lag);
  EXPECT_NEAR(nth_sample(3, {.pacing = first_round}).telemetry.at("joules"), 700 * 2e-3, 1e-6);
  gpu_.lag = Seconds(1.1);
  EXPECT_FALSE(first_sample().telemetry.contains("joules"));
  bench::Pacing long_warm_up = bench::steady_state;
  long_warm_up.shortest_warm_up = Seconds(1.2);
  EXPECT_TRUE(first_sample({.pacing = long_warm_up}).telemetry.contains("joules"));
}

TEST_F(SteadyState, OnlyCallsThatTheHostCannotKeepUpWithAreHeldAndOnly32AtATime) {
  first_sample();
  EXPECT_EQ(gpu_.most_held, 0);
  gpu_.call_at_2000 = Seconds(1e-9);
  first_sample({.pacing = {"short", Seconds(1e-6)}});
  EXPECT_EQ(gpu_.most_held, 32);
}

}  // namespace
}  // namespace gpuvet::test
