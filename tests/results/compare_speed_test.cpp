#include <random>

#include "tests/results/comparisons.h"

namespace gpuvet::test {
namespace {

TEST(CompareSpeed, JudgesTheIntervalAgainstTheThreshold) {
  EXPECT_EQ(speed_of(scaled(1.03)), SpeedVerdict::unchanged);
  EXPECT_EQ(speed_of(scaled(1.05)), SpeedVerdict::inconclusive);
  EXPECT_EQ(speed_of(scaled(1.07)), SpeedVerdict::regressed);
  EXPECT_EQ(speed_of(scaled(1.07), 10), SpeedVerdict::unchanged);
  EXPECT_EQ(speed_of(scaled(0.9)), SpeedVerdict::improved);
  EXPECT_EQ(verdict_on(against_sample(scaled(1.07))).code, ExitCode::finding);
  EXPECT_EQ(verdict_on(against_sample(scaled(0.9))).code, ExitCode::ok);
}

TEST(CompareSpeed, ManySamplesOfOneProcessProveNothing) {
  Result result = scaled(2);
  for (Sample& sample : result.runs[0].measurements[0].samples) {
    sample.round = 0;
  }
  EXPECT_EQ(speed_of(result), SpeedVerdict::inconclusive);
}

TEST(CompareSpeed, NoiseAloneRarelyFailsARunOfManyShapes) {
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
    const Comparison comparison = compare({noisy()}, noisy(), {});
    ASSERT_EQ(comparison.runs.at(0).speeds.size(), 30);
    alarms += verdict_on(comparison).code == ExitCode::finding ? 1 : 0;
  }
  EXPECT_LE(alarms, 5);
}

TEST(CompareSpeed, AFewStalledRoundsHideNoRegression) {
  std::vector<double> times{1200, 1201, 1199, 1202, 1198, 1200, 1203, 1197};
  times.insert(times.end(), {9000, 20'000});
  EXPECT_EQ(speed_of(sample_result({sample_run("cublas", times)})), SpeedVerdict::regressed);
}

TEST(CompareSpeed, StrictFailsWhatIsInconclusive) {
  EXPECT_EQ(verdict_on(against_sample(scaled(1.05))).code, ExitCode::ok);
  const GatePolicy strict{.strict = true};
  EXPECT_EQ(verdict_on(compare({sample_result()}, scaled(1.05), strict)).code, ExitCode::finding);
  EXPECT_EQ(verdict_on(compare({sample_result()}, scaled(1), strict)).code, ExitCode::ok);
}

TEST(CompareSpeed, ADeviceThatThrottlesInSomeRoundsIsNoPass) {
  Result result = sample_result();
  for (Sample& sample : std::span(result.runs[0].measurements[0].samples).last(2)) {
    sample.nanoseconds *= 2;
    sample.flags = {sample_flag::throttled};
  }
  EXPECT_EQ(verdict_on(against_sample(result)).code, ExitCode::incomplete);
}

TEST(CompareSpeed, NewlyThrottledAndSlowerHasRegressed) {
  EXPECT_EQ(verdict_on(against_sample(flagged(2, sample_flag::throttled))).reason,
            "1 timing regressed by 100% on a newly throttled device");
  EXPECT_EQ(speed_of(flagged(1, sample_flag::throttled)), SpeedVerdict::unchanged);
}

TEST(CompareSpeed, AnOldTimeThatWasTooLongCanShowARegressionButNoPass) {
  for (const char* flag : {sample_flag::throttled, sample_flag::busy}) {
    EXPECT_EQ(verdict_on(compare({flagged(2, flag)}, scaled(2), {})).code, ExitCode::incomplete);
    EXPECT_EQ(verdict_on(compare({flagged(2, flag)}, scaled(3), {})).code, ExitCode::finding);
  }
}

TEST(CompareSpeed, WhatIsUnclearIsNoPassUnlessOnlyTheDefaultStoreIsUsed) {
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

TEST(CompareSpeed, ADefaultRunsHostTimedDriverRowsCountOnlyIfTheyRegress) {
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

TEST(CompareSpeed, ASlowdownOfThirtyPercentRarelyPassesHoweverNoisyItIs) {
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
      const Comparison comparison = compare({timed(1)}, timed(1.3), {});
      ASSERT_TRUE(comparison.runs.at(0).speeds.at(0).upper_bound);
      passes += verdict_on(comparison).code == ExitCode::ok ? 1 : 0;
    }
    EXPECT_LE(passes, 3) << spread;
  }
}

TEST(CompareSpeed, AResultFromBeforeGemmsHadBytesStillGates) {
  Result result = scaled(2);
  result.runs[0].measurements[0].bytes = 768;
  EXPECT_EQ(speed_of(result), SpeedVerdict::regressed);
}

TEST(CompareSpeed, ATimeWithItsLaunchesIsNoRegressionFromOneWithout) {
  Result result = scaled(2);
  for (Sample& sample : result.runs[0].measurements[0].samples) {
    sample.flags = {sample_flag::launches_timed};
  }
  EXPECT_EQ(speed_of(result), SpeedVerdict::inconclusive);
  EXPECT_EQ(compare({result}, result, {}).runs[0].speeds.at(0).verdict, SpeedVerdict::unchanged);
}

}  // namespace
}  // namespace gpuvet::test
