#include "results/compare/comparison.h"

#include <random>

#include "results/compare/comparison_text.h"
#include "results/verdict/comparison_objections.h"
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
  return compare({sample_result()}, result, {threshold});
}

Verdict verdict_on(const Comparison& comparison) {
  return decide(objections_to(comparison), "");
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
  EXPECT_EQ(verdict_on(against_sample(scaled(1.07))).code, ExitCode::finding);
  EXPECT_EQ(verdict_on(against_sample(scaled(0.9))).code, ExitCode::ok);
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
    alarms += verdict_on(compare({noisy()}, noisy(), {})).code == ExitCode::finding ? 1 : 0;
  }
  EXPECT_LE(alarms, 5);
}

TEST(Comparison, ACaseThatStopsPassingIsAFinding) {
  Result result = sample_result();
  result.runs[0].cases[0].outcome = Outcome::failed;
  EXPECT_EQ(verdict_on(against_sample(result)).reason, "1 case newly failing");
  const Comparison still_failing = compare({result}, result, {});
  EXPECT_TRUE(still_failing.runs[0].newly_failing.empty());
  EXPECT_EQ(verdict_of(result, &still_failing).code, ExitCode::finding);
  EXPECT_EQ(compare({result}, sample_result(), {}).runs[0].newly_passing.size(), 1);
  result.runs[0].cases[0].outcome = Outcome::skipped;
  EXPECT_EQ(verdict_on(against_sample(result)).reason, "1 case no longer run");
}

TEST(Comparison, WhatIsAbsentIsAFindingUnlessItWasNotAskedFor) {
  Result result = sample_result();
  result.runs[0].cases.clear();
  EXPECT_EQ(verdict_on(against_sample(result)).reason, "1 case no longer run");
  result.settings.tier = "";
  EXPECT_EQ(verdict_on(against_sample(result)).code, ExitCode::ok);
  EXPECT_TRUE(contains(describe(against_sample(result)), "did not ask for 1 case"));

  Result other = sample_result({sample_run("rocblas")});
  EXPECT_EQ(verdict_on(against_sample(other)).code, ExitCode::finding);
  other.settings.targets = {"rocblas"};
  EXPECT_EQ(verdict_on(against_sample(other)).code, ExitCode::incomplete);
}

TEST(Comparison, SaysWhatChangedAndWhatIsNotAlike) {
  Result result = scaled(2);
  result.runs[0].device_stack.stack.kernel_driver = "1.1";
  result.runs[0].device_stack.stack.variables["NVIDIA_TF32_OVERRIDE"] = "1";
  result.runs[0].device_stack.device.name = "Other GPU";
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
  before.runs[1].device_stack.device.index = 1;
  before.runs[1].device_stack.device.uuid = "GPU-11";
  Result after = before;
  std::swap(after.runs[0].device_stack.device.index, after.runs[1].device_stack.device.index);
  EXPECT_EQ(verdict_on(compare({before}, after, {})).code, ExitCode::ok);
}

TEST(Comparison, NeverMixesSimulatedAndReal) {
  Result simulated = sample_result();
  simulated.simulated = true;
  EXPECT_THROW(against_sample(simulated), UsageError);
  EXPECT_THROW(compare({simulated}, sample_result(), {}), UsageError);
}

TEST(Comparison, AllowsForDriftOnlyOnACpuThatShowsIt) {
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

TEST(Comparison, ATargetThatDiedHalfwayIsNoPass) {
  Result result = sample_result();
  result.unusable = {{{"cublas"}, true, {diagnostic_code::init_failed}}};
  const Comparison comparison = against_sample(result);
  EXPECT_EQ(verdict_of(result, &comparison).code, ExitCode::unavailable);
}

TEST(Comparison, OtherMachinesBaselinesAreNeitherMissedNorBorrowed) {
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
  const Comparison comparison = compare({whole}, part, {});
  EXPECT_EQ(comparison.runs.at(0).speeds.at(0).verdict, SpeedVerdict::inconclusive);
  EXPECT_TRUE(contains(describe(comparison), "the hardware differs: sm_90, "));
  EXPECT_EQ(verdict_on(comparison).code, ExitCode::incomplete);
  EXPECT_EQ(compare({whole, part}, part, {}).runs.at(0).speeds.at(0).verdict,
            SpeedVerdict::unchanged);
  EXPECT_EQ(speed_of(part), SpeedVerdict::regressed);  // An unknown mode matches any.
}

TEST(Comparison, AFewStalledRoundsHideNoRegression) {
  std::vector<double> times{1200, 1201, 1199, 1202, 1198, 1200, 1203, 1197};
  times.insert(times.end(), {9000, 20'000});
  EXPECT_EQ(speed_of(sample_result({sample_run("cublas", times)})), SpeedVerdict::regressed);
}

TEST(Comparison, StrictFailsWhatIsInconclusive) {
  EXPECT_EQ(verdict_on(against_sample(scaled(1.05))).code, ExitCode::ok);
  const GatePolicy strict{.strict = true};
  EXPECT_EQ(verdict_on(compare({sample_result()}, scaled(1.05), strict)).code, ExitCode::finding);
  EXPECT_EQ(verdict_on(compare({sample_result()}, scaled(1), strict)).code, ExitCode::ok);
}

TEST(Comparison, TellsASlowMachineFromASlowLibraryButNeverOnAGpu) {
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

TEST(Comparison, SlowerHandoffsBetweenCoresExcuseOnlyWhatTheOperandsCouldCost) {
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

TEST(Comparison, AnErraticControlLeavesItInconclusive) {
  Result before = sample_result();
  Result after = scaled(1.2);
  before.runs[0].device_stack.device.kind = after.runs[0].device_stack.device.kind =
      DeviceKind::cpu;
  before.runs[0].control_nanoseconds.assign(5, 100);
  after.runs[0].control_nanoseconds = {50, 200, 100, 200, 50};
  EXPECT_EQ(compare({before}, after, {}).runs[0].speeds.at(0).verdict, SpeedVerdict::inconclusive);
}

TEST(Comparison, ADeviceThatThrottlesInSomeRoundsIsNoPass) {
  Result result = sample_result();
  for (Sample& sample : std::span(result.runs[0].measurements[0].samples).last(2)) {
    sample.nanoseconds *= 2;
    sample.flags = {sample_flag::throttled};
  }
  EXPECT_EQ(verdict_on(against_sample(result)).code, ExitCode::incomplete);
}

Result flagged(double factor, const char* flag) {
  Result result = scaled(factor);
  for (Sample& sample : result.runs[0].measurements[0].samples) {
    sample.flags = {flag};
  }
  return result;
}

TEST(Comparison, NewlyThrottledAndSlowerHasRegressed) {
  EXPECT_EQ(verdict_on(against_sample(flagged(2, sample_flag::throttled))).reason,
            "1 timing regressed by 100% on a newly throttled device");
  EXPECT_EQ(speed_of(flagged(1, sample_flag::throttled)), SpeedVerdict::unchanged);
}

TEST(Comparison, AnOldTimeThatWasTooLongCanShowARegressionButNoPass) {
  for (const char* flag : {sample_flag::throttled, sample_flag::busy}) {
    EXPECT_EQ(verdict_on(compare({flagged(2, flag)}, scaled(2), {})).code, ExitCode::incomplete);
    EXPECT_EQ(verdict_on(compare({flagged(2, flag)}, scaled(3), {})).code, ExitCode::finding);
  }
}

TEST(Comparison, WhatIsUnclearIsNoPassUnlessOnlyTheDefaultStoreIsUsed) {
  const Result noisy = sample_result({sample_run("cublas", {700, 1000, 1400, 900, 1200})});
  Result other_work = sample_result();
  other_work.runs[0].measurements[0].cache_mode = "cold";
  const auto code = [](const Result& result, Reference reference) {
    return verdict_on(compare({sample_result()}, result, {.reference = reference})).code;
  };
  for (const Result& result : {noisy, flagged(1, sample_flag::busy), other_work}) {
    EXPECT_EQ(code(result, Reference::result), ExitCode::incomplete);
    EXPECT_EQ(code(result, Reference::default_store), ExitCode::ok);
  }
  EXPECT_EQ(code(noisy, Reference::named_store), ExitCode::incomplete);
  EXPECT_EQ(code(other_work, Reference::named_store), ExitCode::unavailable);
  // The logarithms have mean 0.011 and standard error 0.120, and Student's t is 3.747.
  EXPECT_EQ(verdict_on(against_sample(noisy)).reason,
            "a slowdown of 58% is not ruled out for gemm/f32_col_NN_8x8x8 on cublas");
  EXPECT_EQ(verdict_on(against_sample(noisy, 60)).code, ExitCode::ok);
}

TEST(Comparison, ADefaultRunsHostTimedDriverRowsCountOnlyIfTheyRegress) {
  const auto code = [](const std::vector<double>& times, bool was_asked_for) {
    std::array sides{sample_result(), sample_result({sample_run("cublas", times)})};
    for (Result& side : sides) {
      side.settings.short_sweeps = !was_asked_for;
      side.runs[0].measurements[0].check.id = "driver/allocate";
      side.runs[0].measurements[0].timer = "host-clock";
    }
    return verdict_on(compare({sides[0]}, sides[1], {})).code;
  };
  EXPECT_EQ(code({700, 1000, 1400, 900, 1200}, false), ExitCode::ok);
  EXPECT_EQ(code({700, 1000, 1400, 900, 1200}, true), ExitCode::incomplete);
  EXPECT_EQ(code({2000, 2001, 2002}, false), ExitCode::finding);
}

TEST(Comparison, ASlowdownOfThirtyPercentRarelyPassesHoweverNoisyItIs) {
  std::mt19937_64 random(1);
  for (const double spread : {0.01, 0.05, 0.1, 0.3}) {
    std::lognormal_distribution<double> noise(7, spread);
    const auto timed = [&](double factor) {
      std::vector<double> times(5);
      std::ranges::generate(times, [&] { return factor * noise(random); });
      return sample_result({sample_run("cublas", times)});
    };
    int passes = 0;
    for (int i = 0; i < 300; ++i) {
      passes += verdict_on(compare({timed(1)}, timed(1.3), {})).code == ExitCode::ok ? 1 : 0;
    }
    EXPECT_LE(passes, 3) << spread;
  }
}

TEST(Comparison, ACaseThatTurnsAdvisoryOrRunsFewerProblemsHasRegressed) {
  const auto with = [](Outcome outcome, std::int64_t left_out) {
    Result result = sample_result();
    result.runs[0].cases[0].outcome = outcome;
    result.runs[0].cases[0].left_out = left_out > 0 ? "declined" : "";
    result.runs[0].cases[0].problems_left_out = left_out;
    return result;
  };
  const auto code = [](const Result& before, const Result& after) {
    return verdict_on(compare({before}, after, {})).code;
  };
  using enum Outcome;
  EXPECT_EQ(code(with(passed, 0), with(advisory, 0)), ExitCode::finding);
  EXPECT_EQ(code(with(advisory, 0), with(advisory, 0)), ExitCode::ok);
  EXPECT_EQ(code(with(passed, 0), with(passed, 1)), ExitCode::finding);
  EXPECT_EQ(code(with(passed, 1), with(passed, 2)), ExitCode::finding);
  EXPECT_EQ(code(with(passed, 2), with(passed, 2)), ExitCode::ok);
}

TEST(Comparison, FewerDevicesHaveRegressedUnlessTheUserChoseThem) {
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

TEST(Comparison, AFasterLibraryDoesNotHideASlowerDriver) {
  const auto judged = [](double stored, double library) {
    Comparison comparison = against_sample(scaled(stored));
    comparison.libraries = {
        separate_library(comparison.runs.at(0), against_sample(scaled(library)).runs.at(0), 5)};
    return describe(comparison) + verdict_on(comparison).reason;
  };
  EXPECT_TRUE(judged(1, 0.8).ends_with("25% because of the driver or the hardware under cublas"));
  EXPECT_TRUE(judged(1.2, 1.2).ends_with("20% because of the library of cublas"));
  EXPECT_TRUE(contains(judged(1.2, 1.2), "the library made a difference; none is shown"));
  EXPECT_TRUE(contains(judged(1.2, 1), "the driver or hardware made a difference; none is shown"));
}

TEST(Comparison, WarnsWhenMoreThanOneLayerChanged) {
  Result before = sample_result();
  before.runs[0].device_stack.stack.libraries.push_back({"CUDA driver API", "12.9"});
  Result after = before;
  after.runs[0].device_stack.stack.kernel_driver = "1.1";
  after.runs[0].device_stack.stack.libraries[1].version = "13.0";
  EXPECT_TRUE(compare({before}, after, {}).runs[0].cautions.empty());
  after.runs[0].device_stack.stack.libraries[0].version = "2.1";
  after.kernel = "6.8.0";
  EXPECT_TRUE(
      contains(compare({before}, after, {}).runs[0].cautions.at(0), "3 layers changed at once"));
}

TEST(Comparison, CallsOutAnotherSetupOnlyWhereBothAreKnown) {
  Result before = sample_result();
  Result after = before;
  after.runs[0].setup = {false, "1g.10gb", 300'000};
  EXPECT_TRUE(compare({before}, after, {}).runs[0].cautions.empty());
  before.runs[0].setup = {true, "", 700'000};
  EXPECT_EQ(compare({before}, after, {}).runs[0].cautions,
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
  EXPECT_EQ(compare({result}, result, {}).runs[0].speeds.at(0).verdict, SpeedVerdict::unchanged);
}

TEST(Comparison, CallsOutALowerClockAndStillFails) {
  Result before = scaled(1);
  Result after = scaled(1.4);
  before.runs[0].measurements[0].samples[0].telemetry["clock_mhz"] = 1980;
  after.runs[0].measurements[0].samples[0].telemetry["clock_mhz"] = 1410;
  const Comparison comparison = compare({before}, after, {});
  EXPECT_EQ(comparison.runs[0].cautions.at(0), "the usual clock differs: 1980 MHz -> 1410 MHz");
  EXPECT_EQ(verdict_on(comparison).code, ExitCode::finding);
}

}  // namespace
}  // namespace gpuvet::test
