#include "tests/results/comparisons.h"

namespace gpuvet::test {
namespace {

TEST(CompareCases, ACaseThatStopsPassingIsAFinding) {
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

TEST(CompareCases, WhatIsAbsentIsAFindingUnlessItWasNotAskedFor) {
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

TEST(CompareCases, ATargetThatDiedHalfwayIsNoPass) {
  Result result = sample_result();
  result.unusable = {{{"cublas"}, true, {diagnostic_code::init_failed}}};
  const Comparison comparison = against_sample(result);
  EXPECT_EQ(verdict_of(result, &comparison).code, ExitCode::unavailable);
}

TEST(CompareCases, ACaseThatTurnsAdvisoryOrRunsFewerProblemsHasRegressed) {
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

}  // namespace
}  // namespace gpuvet::test
