#include "results/verdict/verdict.h"

#include "results/compare/comparison.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

CaseResult skip(SkipReason reason, const std::string& requested = "") {
  CaseResult check = skipped_case("gemm.exact/other", reason, "why");
  check.requested = requested;
  return check;
}

ExitCode code_with(const CaseResult& check) {
  Result result = sample_result();
  result.runs[0].cases.push_back(check);
  return verdict_of(result).code;
}

TEST(Verdict, ASkipIsNeverAPass) {
  Result result = sample_result();
  EXPECT_EQ(verdict_of(result).code, ExitCode::ok);
  result.runs[0].measurements.clear();
  result.runs[0].cases[0].outcome = Outcome::skipped;
  EXPECT_EQ(verdict_of(result).code, ExitCode::unavailable);
  result.runs[0].cases[0].outcome = Outcome::advisory;
  EXPECT_EQ(verdict_of(result).code, ExitCode::incomplete);
  EXPECT_EQ(verdict_of(sample_result({})).code, ExitCode::unavailable);
}

TEST(Verdict, EachStageMustPassSomething) {
  Result result = sample_result();
  result.runs[0].measurements[0].check.outcome = Outcome::skipped;
  EXPECT_EQ(verdict_of(result).code, ExitCode::unavailable);
  result.runs[0].measurements.clear();
  EXPECT_EQ(verdict_of(result).code, ExitCode::ok);
}

TEST(Verdict, OtherChecksDoNotStandInForGemms) {
  CaseResult gemm = skip(SkipReason::declined);
  EXPECT_EQ(code_with(gemm), ExitCode::ok);
  gemm.gemm_type = "f32";
  EXPECT_EQ(code_with(gemm), ExitCode::unavailable);
}

TEST(Verdict, WhatTheUserNamedMustRun) {
  using enum SkipReason;
  for (const SkipReason reason : {not_applicable, declined, out_of_memory}) {
    EXPECT_EQ(code_with(skip(reason)), ExitCode::ok);
    EXPECT_EQ(code_with(skip(reason, "bf16")),
              reason == out_of_memory ? ExitCode::incomplete : ExitCode::unavailable);
  }
  EXPECT_EQ(code_with(skip(not_run)), ExitCode::incomplete);
  EXPECT_EQ(code_with({"driver.one", Outcome::advisory}), ExitCode::ok);
}

TEST(Verdict, TargetsShareTheWorkOfADeviceButANamedOneMayNotDecline) {
  Result result = sample_result({sample_run("cublas"), sample_run("cublaslt")});
  result.runs[0].cases.push_back(skip(SkipReason::not_applicable, "fp8"));
  result.runs[1].cases[0].requested = "fp8";
  EXPECT_EQ(verdict_of(result).code, ExitCode::ok);
  result.runs[1].device_stack.device.index = 1;
  EXPECT_EQ(verdict_of(result).code, ExitCode::unavailable);
  result.runs[0].device_stack.device.integrated = true;
  EXPECT_EQ(verdict_of(result).code, ExitCode::ok);
  result.runs[0].device_stack.device.integrated = false;
  result.runs[1].device_stack.device.index = 0;
  result.runs[0].named = true;
  EXPECT_EQ(verdict_of(result).code, ExitCode::ok);
  result.runs[0].cases.back().skip_reason = SkipReason::declined;
  EXPECT_EQ(describe(verdict_of(result), false),
            "UNAVAILABLE: fp8 was asked for, but not checked on cublas (why)");
}

TEST(Verdict, AnOptionalTargetMayBeAbsentButNotBroken) {
  Result result = sample_result();
  result.unusable = {{{"blis"}, false, {diagnostic_code::not_found}}};
  EXPECT_EQ(verdict_of(result).code, ExitCode::ok);
  result.unusable = {{{"blis"}, false, {diagnostic_code::crashed}}};
  EXPECT_EQ(verdict_of(result).code, ExitCode::finding);
  result.unusable = {{{"blis"}, false, {diagnostic_code::empty_file}, true}};
  EXPECT_EQ(verdict_of(result).code, ExitCode::finding);
}

TEST(Verdict, AWrongResultIsNeverPutDownToAMissingBaseline) {
  Result result = sample_result();
  const Comparison comparison = compare({}, result, {.reference = Reference::named_store});
  EXPECT_EQ(verdict_of(result, &comparison).code, ExitCode::unavailable);
  result.runs[0].cases[0].outcome = Outcome::failed;
  EXPECT_EQ(verdict_of(result, &comparison).code, ExitCode::finding);
}

TEST(Verdict, APassSaysWhatItCovered) {
  Result result = sample_result({sample_run("cublas"), sample_run("cublaslt"), sample_run()});
  result.runs[2].device_stack.device.index = 1;
  result.runs[0].cases[0].gemm_type = "f32";
  result.runs[1].cases[0].gemm_type = "bf16";
  result.runs[0].cases.push_back(skip(SkipReason::declined));
  result.runs[1].cases.push_back(skip(SkipReason::not_applicable));
  const Comparison comparison = compare({result}, result, {});
  EXPECT_EQ(describe(verdict_of(result, &comparison), false),
            "PASS: 2 GPUs, 2 targets, 2 types, 6 checks, no slowdown over 1%; 1 skipped");
}

}  // namespace
}  // namespace gpuvet::test
