#include "results/comparison.h"

#include <random>

#include "results/comparison_text.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

Result scaled(double factor) {
  Result result = sample_result();
  for (Sample& sample : result.runs[0].measurements[0].samples) {
    sample.nanoseconds *= factor;
  }
  return result;
}

Comparison against_sample(const Result& result, double threshold = 5) {
  return compare({sample_result()}, result, threshold);
}

SpeedVerdict speed_of(const Result& result, double threshold = 5) {
  return against_sample(result, threshold).runs.at(0).speeds.at(0).verdict;
}

TEST(Comparison, JudgesTheIntervalAgainstTheThreshold) {
  EXPECT_EQ(speed_of(scaled(1.03)), SpeedVerdict::unchanged);
  EXPECT_EQ(speed_of(scaled(1.05)), SpeedVerdict::inconclusive);
  EXPECT_EQ(speed_of(scaled(1.07)), SpeedVerdict::regressed);
  EXPECT_EQ(speed_of(scaled(1.07), 10), SpeedVerdict::unchanged);
  EXPECT_EQ(speed_of(scaled(0.9)), SpeedVerdict::improved);
  EXPECT_EQ(verdict_of(against_sample(scaled(1.07))).code, ExitCode::finding);
  EXPECT_EQ(verdict_of(against_sample(scaled(0.9))).code, ExitCode::ok);
}

TEST(Comparison, ManySamplesOfOneProcessProveNothing) {
  Result result = scaled(2);
  for (Sample& sample : result.runs[0].measurements[0].samples) {
    sample.round = 0;
  }
  EXPECT_EQ(speed_of(result), SpeedVerdict::inconclusive);
}

TEST(Comparison, NoiseAloneRarelyFailsARunOfManyShapes) {
  std::mt19937_64 random(1);
  std::lognormal_distribution<double> noise(7, 0.3);
  const auto noisy = [&] {
    Result result = sample_result();
    std::vector<Measurement>& measurements = result.runs[0].measurements;
    measurements.resize(30, measurements[0]);
    for (std::size_t i = 0; i < measurements.size(); ++i) {
      measurements[i].check.id = std::to_string(i);
      for (Sample& sample : measurements[i].samples) {
        sample.nanoseconds = noise(random);
      }
    }
    return result;
  };
  int alarms = 0;
  for (int i = 0; i < 100; ++i) {
    alarms += verdict_of(compare({noisy()}, noisy(), 5)).code == ExitCode::ok ? 0 : 1;
  }
  EXPECT_LE(alarms, 5);
}

TEST(Comparison, ACaseThatStopsPassingIsAFinding) {
  Result result = sample_result();
  result.runs[0].cases[0].outcome = Outcome::failed;
  EXPECT_EQ(verdict_of(against_sample(result)).reason, "1 case newly failing");
  EXPECT_EQ(verdict_of(compare({result}, result, 5)).code, ExitCode::ok);
  EXPECT_EQ(compare({result}, sample_result(), 5).runs[0].newly_passing.size(), 1);
  result.runs[0].cases[0].outcome = Outcome::skipped;
  EXPECT_EQ(verdict_of(against_sample(result)).reason, "1 case no longer run");
}

TEST(Comparison, WhatIsAbsentIsAFindingUnlessItWasNotAskedFor) {
  Result result = sample_result();
  result.runs[0].cases.clear();
  EXPECT_EQ(verdict_of(against_sample(result)).reason, "1 case no longer run");
  result.settings.tier = "";
  EXPECT_EQ(verdict_of(against_sample(result)).code, ExitCode::ok);
  EXPECT_TRUE(contains(describe(against_sample(result)), "did not ask for 1 case"));

  Result other = sample_result({sample_run("rocblas")});
  EXPECT_EQ(verdict_of(against_sample(other)).reason, "1 target no longer run");
  other.settings.targets = {"rocblas"};
  EXPECT_EQ(verdict_of(against_sample(other)).code, ExitCode::ok);
}

TEST(Comparison, SaysWhatChangedAndWhatIsNotAlike) {
  Result result = scaled(2);
  result.runs[0].rig.stack.kernel_driver = "1.1";
  result.runs[0].rig.stack.variables["NVIDIA_TF32_OVERRIDE"] = "1";
  result.runs[0].rig.device.name = "Other GPU";
  result.runs[0].measurements[0].math_mode = "tf32";
  const Comparison comparison = against_sample(result);
  EXPECT_EQ(
      comparison.runs[0].stack_changes,
      (std::vector<std::string>{"NVIDIA_TF32_OVERRIDE: none -> 1", "kernel driver: 1.0 -> 1.1"}));
  EXPECT_TRUE(
      contains(describe(comparison), "caution  the device differs: Example GPU -> Other GPU"));
  EXPECT_TRUE(comparison.runs[0].speeds.empty());
}

TEST(Comparison, FollowsADeviceByItsUuidWhenTheOrderChanges) {
  Result before = sample_result({sample_run(), sample_run("cublas", {2000, 2001})});
  before.runs[1].rig.device.index = 1;
  before.runs[1].rig.device.uuid = "GPU-11";
  Result after = before;
  std::swap(after.runs[0].rig.device.index, after.runs[1].rig.device.index);
  EXPECT_EQ(verdict_of(compare({before}, after, 5)).reason, "no regression shown");
}

TEST(Comparison, NeverMixesSimulatedAndReal) {
  Result simulated = sample_result();
  simulated.simulated = true;
  EXPECT_THROW(against_sample(simulated), UsageError);
  EXPECT_THROW(compare({simulated}, sample_result(), 5), UsageError);
}

TEST(Comparison, AllowsForDriftOnlyOnACpuThatShowsIt) {
  const auto verdict = [](DeviceKind kind, double swing, double factor) {
    Result result = scaled(factor);
    result.runs[0].rig.device.kind = kind;
    result.runs[0].measurements.push_back(sample_run("", {1000, 1000 * swing}).measurements[0]);
    result.runs[0].measurements[1].check.id = "another shape";
    return speed_of(result);
  };
  EXPECT_EQ(verdict(DeviceKind::cpu, 1.01, 1.2), SpeedVerdict::regressed);
  EXPECT_EQ(verdict(DeviceKind::cpu, 3, 1.2), SpeedVerdict::inconclusive);
  EXPECT_EQ(verdict(DeviceKind::cpu, 3, 1.4), SpeedVerdict::regressed);
  EXPECT_EQ(verdict(DeviceKind::gpu, 3, 1.2), SpeedVerdict::regressed);
}

TEST(Comparison, ATargetThatDiedHalfwayIsAFinding) {
  Result result = sample_result();
  result.unusable = {{{"cublas"}, true, {problem_code::init_failed}}};
  EXPECT_EQ(verdict_of(against_sample(result)).code, ExitCode::finding);
}

TEST(Comparison, OtherMachinesBaselinesAreNeitherMissedNorBorrowed) {
  Result elsewhere = sample_result({sample_run("rocblas")});
  elsewhere.context.host_name = "other";
  Result mixed = sample_result({sample_run(), sample_run("cublas", {5000, 5001})});
  mixed.runs[1].rig.device.name = "Slower GPU";
  const Comparison comparison = compare({sample_result(), elsewhere}, mixed, 5);
  EXPECT_EQ(verdict_of(comparison).code, ExitCode::ok);
  EXPECT_EQ(comparison.notes.size(), 2);
}

TEST(Comparison, AnotherNumberOfJobsIsCalledOut) {
  Result serial = sample_result();
  serial.settings.jobs = 1;
  EXPECT_TRUE(contains(describe(against_sample(serial)), "--jobs differs: all -> 1"));
}

TEST(Comparison, AnotherPartitionModeIsNeitherARegressionNorAPass) {
  Result whole = sample_result();
  whole.runs[0].setup.compute_partition = "SPX";
  Result part = scaled(8);
  part.runs[0].setup.compute_partition = "CPX";
  const Comparison comparison = compare({whole}, part, 5);
  EXPECT_EQ(comparison.runs.at(0).speeds.at(0).verdict, SpeedVerdict::inconclusive);
  EXPECT_TRUE(contains(describe(comparison), "the hardware differs: sm_90, "));
  EXPECT_EQ(verdict_of(comparison).code, ExitCode::incomplete);
  EXPECT_EQ(compare({whole, part}, part, 5).runs.at(0).speeds.at(0).verdict,
            SpeedVerdict::unchanged);
  EXPECT_EQ(speed_of(part), SpeedVerdict::regressed);  // An unknown mode matches any.
}

TEST(Comparison, AFewStalledRoundsHideNoRegression) {
  std::vector<double> times{1200, 1201, 1199, 1202, 1198, 1200, 1203, 1197};
  times.insert(times.end(), {9000, 20'000});
  EXPECT_EQ(speed_of(sample_result({sample_run("cublas", times)})), SpeedVerdict::regressed);
}

TEST(Comparison, StrictFailsWhatIsInconclusive) {
  EXPECT_EQ(verdict_of(against_sample(scaled(1.05))).code, ExitCode::ok);
  EXPECT_EQ(verdict_of(against_sample(scaled(1.05)), Strictness::inconclusive_fails).code,
            ExitCode::finding);
  EXPECT_EQ(verdict_of(against_sample(scaled(1)), Strictness::inconclusive_fails).code,
            ExitCode::ok);
}

TEST(Comparison, TellsASlowMachineFromASlowLibraryButNeverOnAGpu) {
  const auto judged = [](DeviceKind kind, double machine, double factor) {
    Result before = sample_result();
    Result after = scaled(factor);
    before.runs[0].rig.device.kind = after.runs[0].rig.device.kind = kind;
    before.runs[0].control_nanoseconds.assign(5, 100);
    after.runs[0].control_nanoseconds.assign(5, 100 * machine);
    return compare({before}, after, 5).runs.at(0);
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

TEST(Comparison, SlowerHandoffsBetweenCoresExcuseOnlyWhatTheOperandsCouldCost) {
  const auto verdict = [](double factor, double handoff) {
    Result before = sample_result();
    Result after = scaled(factor);
    for (Result* result : {&before, &after}) {
      gpuvet::Run& run = result->runs[0];
      run.rig.device.kind = DeviceKind::cpu;
      run.control_nanoseconds.assign(5, 100);
      run.handoff_nanoseconds_per_kib.assign(5, result == &before ? 100 : handoff);
      run.measurements[0].bytes = 2048;  // Four handoffs take 800 ns, and a call 1,000.
    }
    return compare({before}, after, 5).runs.at(0).speeds.at(0).verdict;
  };
  EXPECT_EQ(verdict(1.5, 110), SpeedVerdict::regressed);
  EXPECT_EQ(verdict(1.5, 200), SpeedVerdict::inconclusive);
  EXPECT_EQ(verdict(2.5, 200), SpeedVerdict::regressed);
  EXPECT_EQ(verdict(0.7, 50), SpeedVerdict::inconclusive);
}

TEST(Comparison, AnErraticControlLeavesItInconclusive) {
  Result before = sample_result();
  Result after = scaled(1.2);
  before.runs[0].rig.device.kind = after.runs[0].rig.device.kind = DeviceKind::cpu;
  before.runs[0].control_nanoseconds.assign(5, 100);
  after.runs[0].control_nanoseconds = {50, 200, 100, 200, 50};
  EXPECT_EQ(compare({before}, after, 5).runs[0].speeds.at(0).verdict, SpeedVerdict::inconclusive);
}

TEST(Comparison, AFewThrottledSamplesAreLeftOutAndManyProveNothing) {
  Result result = sample_result();
  std::vector<Sample>& samples = result.runs[0].measurements[0].samples;
  const Sample throttled{.round = 9, .nanoseconds = 5000, .flags = {sample_flag::throttled}};
  samples.push_back(throttled);
  EXPECT_EQ(speed_of(result), SpeedVerdict::unchanged);
  samples.insert(samples.end(), 10, throttled);
  EXPECT_TRUE(contains(describe(against_sample(result)), "inconclusive: the device was throttled"));
}

TEST(Comparison, WarnsWhenMoreThanOneLayerChanged) {
  Result before = sample_result();
  before.runs[0].rig.stack.libraries.push_back({"CUDA driver API", "12.9"});
  Result after = before;
  after.runs[0].rig.stack.kernel_driver = "1.1";
  after.runs[0].rig.stack.libraries[1].version = "13.0";
  EXPECT_TRUE(compare({before}, after, 5).runs[0].cautions.empty());
  after.runs[0].rig.stack.libraries[0].version = "2.1";
  after.kernel = "6.8.0";
  EXPECT_TRUE(
      contains(compare({before}, after, 5).runs[0].cautions.at(0), "3 layers changed at once"));
}

TEST(Comparison, CallsOutAnotherSetupOnlyWhereBothAreKnown) {
  Result before = sample_result();
  Result after = before;
  after.runs[0].setup = {false, "1g.10gb", 300'000};
  EXPECT_TRUE(compare({before}, after, 5).runs[0].cautions.empty());
  before.runs[0].setup = {true, "", 700'000};
  EXPECT_EQ(compare({before}, after, 5).runs[0].cautions,
            (std::vector<std::string>{"ECC differs: on -> off",
                                      "the MIG profile differs: none -> 1g.10gb",
                                      "the power limit differs: 700 W -> 300 W"}));
}

TEST(Comparison, AResultFromBeforeGemmsHadBytesStillGates) {
  Result result = scaled(2);
  result.runs[0].measurements[0].bytes = 768;
  EXPECT_EQ(speed_of(result), SpeedVerdict::regressed);
}

TEST(Comparison, ATimeWithItsLaunchesIsNoRegressionFromOneWithout) {
  Result result = scaled(2);
  for (Sample& sample : result.runs[0].measurements[0].samples) {
    sample.flags = {sample_flag::launches_timed};
  }
  EXPECT_EQ(speed_of(result), SpeedVerdict::inconclusive);
  EXPECT_EQ(compare({result}, result, 5).runs[0].speeds.at(0).verdict, SpeedVerdict::unchanged);
}

TEST(Comparison, CallsOutALowerClockAndStillFails) {
  Result before = scaled(1);
  Result after = scaled(1.4);
  before.runs[0].measurements[0].samples[0].telemetry["clock_mhz"] = 1980;
  after.runs[0].measurements[0].samples[0].telemetry["clock_mhz"] = 1410;
  const Comparison comparison = compare({before}, after, 5);
  EXPECT_EQ(comparison.runs[0].cautions.at(0), "the usual clock differs: 1980 MHz -> 1410 MHz");
  EXPECT_EQ(verdict_of(comparison).code, ExitCode::finding);
}

}  // namespace
}  // namespace gpuvet::test
