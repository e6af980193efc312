#include "tests/results/comparisons.h"

namespace gpuvet::test {
namespace {

TEST(ComparePairing, FollowsADeviceByItsUuidWhenTheOrderChanges) {
  Result before = sample_result({sample_run(), sample_run("cublas", {2000, 2001})});
  before.runs[1].device_stack.device.index = 1;
  before.runs[1].device_stack.device.uuid = "GPU-11";
  Result after = before;
  std::swap(after.runs[0].device_stack.device.index, after.runs[1].device_stack.device.index);
  EXPECT_EQ(verdict_on(compare({before}, after, {})).code, ExitCode::ok);
}

TEST(ComparePairing, NeverMixesSimulatedAndReal) {
  Result simulated = sample_result();
  simulated.simulated = true;
  EXPECT_THROW(against_sample(simulated), UsageError);
  EXPECT_THROW(compare({simulated}, sample_result(), {}), UsageError);
}

TEST(ComparePairing, OtherMachinesBaselinesAreNeitherMissedNorBorrowed) {
  Result elsewhere = sample_result({sample_run("rocblas")});
  elsewhere.context.host_name = "other";
  Result mixed = sample_result({sample_run(), sample_run("cublas", {5000, 5001})});
  mixed.runs[1].device_stack.device.name = "Slower GPU";
  mixed.runs[1].label = "cublas:1";
  const Comparison comparison = compare({sample_result(), elsewhere}, mixed, {});
  EXPECT_TRUE(comparison.lost_runs.empty());
  EXPECT_EQ(verdict_on(comparison).reason,
            "the old result has nothing to compare with 1 timing of cublas:1");
}

TEST(ComparePairing, AnotherPartitionModeIsNeitherARegressionNorAPass) {
  Result whole = sample_result();
  whole.runs[0].setup.compute_partition = "SPX";
  Result part = scaled(8);
  part.runs[0].setup.compute_partition = "CPX";
  const Comparison comparison = compare({whole}, part, {});
  EXPECT_EQ(comparison.runs.at(0).speeds.at(0).verdict, SpeedVerdict::inconclusive);
  EXPECT_TRUE(contains(describe(comparison), "the hardware differs: sm_90, "));
  EXPECT_EQ(verdict_on(comparison).code, ExitCode::incomplete);
  EXPECT_EQ(compare({whole, part}, part, {}).runs.at(0).speeds.at(0).verdict,
            SpeedVerdict::unchanged);
  EXPECT_EQ(speed_of(part), SpeedVerdict::regressed);  // An unknown mode matches any.
}

TEST(ComparePairing, FewerDevicesHaveRegressedUnlessTheUserChoseThem) {
  Result two = sample_result({sample_run(), sample_run()});
  two.runs[1].device_stack.device.index = 1;
  two.runs[1].device_stack.device.uuid = "GPU-11";
  two.runs[0].setup.compute_partition = two.runs[1].setup.compute_partition = "CPX";
  const auto lost = [&](const std::function<void(Result&)>& change) {
    Result one = sample_result();
    one.context.host_name = "another name";
    change(one);
    return compare({two}, one, {}).lost_runs;
  };
  const std::vector<std::string> absent{
      "cublas: 1 device, where the old result has 2; absent: GPU-11"};
  EXPECT_EQ(lost([](Result&) {}), absent);
  EXPECT_EQ(lost([](Result& one) { one.settings.targets = {"cublas"}; }), absent);
  EXPECT_TRUE(lost([](Result& one) { one.settings.devices_chosen = true; }).empty());
  EXPECT_TRUE(lost([](Result& one) {
                one.runs[0].device_stack.stack.variables["CUDA_VISIBLE_DEVICES"] = "0";
              }).empty());
  EXPECT_TRUE(lost([](Result& one) { one.runs[0].setup.compute_partition = "SPX"; }).empty());
}

}  // namespace
}  // namespace gpuvet::test
