#include "tests/results/comparisons.h"

namespace gpuvet::test {
namespace {

TEST(CompareCpuNoise, AllowsForDriftOnlyOnACpuThatShowsIt) {
  const auto verdict = [](DeviceKind kind, double swing, double factor) {
    Result result = scaled(factor);
    result.runs[0].device_stack.device.kind = kind;
    result.runs[0].measurements.push_back(sample_run("", {1000, 1000 * swing}).measurements[0]);
    result.runs[0].measurements[1].check.id = "another shape";
    return speed_of(result);
  };
  EXPECT_EQ(verdict(DeviceKind::cpu, 1.01, 1.2), SpeedVerdict::regressed);
  EXPECT_EQ(verdict(DeviceKind::cpu, 3, 1.2), SpeedVerdict::inconclusive);
  EXPECT_EQ(verdict(DeviceKind::cpu, 3, 1.4), SpeedVerdict::regressed);
  EXPECT_EQ(verdict(DeviceKind::gpu, 3, 1.2), SpeedVerdict::regressed);
}

TEST(CompareCpuNoise, TellsASlowMachineFromASlowLibraryButNeverOnAGpu) {
  const auto judged = [](DeviceKind kind, double machine, double factor) {
    Result before = sample_result();
    Result after = scaled(factor);
    before.runs[0].device_stack.device.kind = after.runs[0].device_stack.device.kind = kind;
    before.runs[0].control_nanoseconds.assign(5, 100);
    after.runs[0].control_nanoseconds.assign(5, 100 * machine);
    return compare({before}, after, {}).runs.at(0);
  };
  EXPECT_EQ(judged(DeviceKind::cpu, 1, 1.5).speeds.at(0).verdict, SpeedVerdict::regressed);
  EXPECT_EQ(judged(DeviceKind::cpu, 1.5, 1.5).speeds.at(0).verdict, SpeedVerdict::inconclusive);
  EXPECT_TRUE(
      contains(judged(DeviceKind::cpu, 1.5, 1.5).cautions.at(0), "the machine itself was slower"));
  EXPECT_EQ(judged(DeviceKind::cpu, 1.5, 2).speeds.at(0).verdict, SpeedVerdict::regressed);
  // A faster machine could hide a slower library.
  EXPECT_EQ(judged(DeviceKind::cpu, 0.7, 1).speeds.at(0).verdict, SpeedVerdict::inconclusive);
  EXPECT_EQ(judged(DeviceKind::gpu, 1.5, 1.5).speeds.at(0).verdict, SpeedVerdict::regressed);
}

TEST(CompareCpuNoise, SlowerHandoffsBetweenCoresExcuseOnlyWhatTheOperandsCouldCost) {
  const auto verdict = [](double factor, double handoff) {
    Result before = sample_result();
    Result after = scaled(factor);
    for (Result* result : {&before, &after}) {
      gpuvet::Run& run = result->runs[0];
      run.device_stack.device.kind = DeviceKind::cpu;
      run.control_nanoseconds.assign(5, 100);
      run.handoff_nanoseconds_per_kib.assign(5, result == &before ? 100 : handoff);
      run.measurements[0].bytes = 2048;  // Four handoffs take 800 ns, and a call 1,000.
    }
    return compare({before}, after, {}).runs.at(0).speeds.at(0).verdict;
  };
  EXPECT_EQ(verdict(1.5, 110), SpeedVerdict::regressed);
  EXPECT_EQ(verdict(1.5, 200), SpeedVerdict::inconclusive);
  EXPECT_EQ(verdict(2.5, 200), SpeedVerdict::regressed);
  EXPECT_EQ(verdict(0.7, 50), SpeedVerdict::inconclusive);
}

TEST(CompareCpuNoise, AnErraticControlLeavesItInconclusive) {
  Result before = sample_result();
  Result after = scaled(1.2);
  before.runs[0].device_stack.device.kind = after.runs[0].device_stack.device.kind =
      DeviceKind::cpu;
  before.runs[0].control_nanoseconds.assign(5, 100);
  after.runs[0].control_nanoseconds = {50, 200, 100, 200, 50};
  EXPECT_EQ(compare({before}, after, {}).runs[0].speeds.at(0).verdict, SpeedVerdict::inconclusive);
}

}  // namespace
}  // namespace gpuvet::test
