#include <fmt/format.h>

#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

using DriverChecks = ProgramTest;

TEST_F(DriverChecks, AnUnexpectedStatusIsAdvisory) {
  for (const auto& [call, check] : {std::pair{"cuModuleGetFunction", "refuses_unknown_names"},
                                    {"cuStreamQuery", "answers_queries_without_waiting"},
                                    {"cuCtxSetLimit", "keeps_a_stack_limit"},
                                    {"cuMemHostRegister_v2", "maps_host_memory"},
                                    {"cuFuncSetAttribute", "gives_opt_in_shared_memory"},
                                    {"cuGreenCtxCreate", "splits_into_green_contexts"},
                                    {"nvmlDeviceGetUUID", "agrees_with_nvml"},
                                    {"hipModuleGetGlobal", "reads_and_writes_a_global"}}) {
    const char* const target = std::string_view(call).starts_with("hip") ? "rocblas" : "cublas";
    const Output output = run_with_fault(
        call, "fail", fmt::format("gpuvet conform --target {} --case driver.{}", target, check),
        R"("status": 1)");
    EXPECT_EQ(output.code, 4);  // No failure, and nothing else was checked.
    EXPECT_TRUE(contains(output.out, "0 passed, 0 failed, 1 advisory"));
    EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
  }
}

TEST_F(DriverChecks, AKernelThatDoesNothingFailsEachCheckOfData) {
  const Output output =
      run_with_fault("cuLaunchKernel", "do_nothing", "gpuvet conform --filter 'driver.*'");
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(
      contains(output.out, "FAILED wrong-result in 9 cases: wrong data through the driver API"));
}

TEST_F(DriverChecks, ABadAddressFails) {
  const Output output = run_with_fault(
      "cuLaunchKernel", "fail", "gpuvet conform --case driver.runs_a_kernel", R"("status": 700)");
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(contains(output.out, "FAILED memory in driver.runs_a_kernel"));
}

TEST_F(DriverChecks, APlainLaunchThatIsRefusedFails) {
  for (const char* call : {"cuLaunchKernel", "hipModuleLaunchKernel"}) {
    const Output output = run_with_fault(call, "fail", "gpuvet conform --case driver.runs_a_kernel",
                                         R"("status": 1)");
    EXPECT_EQ(output.code, 1) << call;
    EXPECT_TRUE(contains(output.out, "FAILED contract in driver.runs_a_kernel"));
  }
}

TEST_F(DriverChecks, ACompilerThatIsInstalledAndBrokenFails) {
  for (const auto& [vendor, target, library] :
       {std::tuple{"nvidia", "cublas", "libnvrtc"}, {"amd", "rocblas", "libhiprtc"}}) {
    const Output output = run_on(
        vendor, fmt::format(R"("broken_libraries": [{{"library": "{}", "as": "empty"}}])", library),
        fmt::format("gpuvet conform --target {} --case driver.runs_a_kernel", target));
    EXPECT_EQ(output.code, 1);
    EXPECT_TRUE(contains(output.out, "an installed library does not work"));
  }
}

TEST_F(DriverChecks, AnAbandonedRunNeverPasses) {
  // Each of these cases is only advisory, and leaves the device dead.
  const Output output = run_on(
      "nvidia",
      R"("faults": [{"call": "gemm", "action": "poison_context", "when": {"stride_a": 0, "batch": 3}}])",
      "gpuvet conform --filter 'operands.shared_input/*:empty.*'");
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(contains(output.out, "cases were left unrun"));
}

TEST_F(DriverChecks, RepeatedInt8CallsArePromised) {
  const Output output = run_on(
      "nvidia", R"("faults": [{"call": "gemm", "action": "do_nothing", "when": {"repeats": 500}}])",
      "gpuvet conform --case state.repeats/int8");
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(contains(output.out, "FAILED wrong-result in state.repeats/int8"));
}

TEST_F(DriverChecks, WithoutACompilerOnlyThoseThatNeedAKernelAreSkipped) {
  const Output output = run_on("nvidia", R"("missing_libraries": ["libnvrtc"])",
                               "gpuvet conform --target cublas --filter 'driver.*' --out r.json");
  EXPECT_EQ(output.code, 0);
  const std::vector<CaseResult> cases = result_in("r.json").runs.at(0).cases;
  EXPECT_EQ(count(cases, Outcome::passed), 4);
  EXPECT_EQ(std::ranges::count(cases, SkipReason::not_applicable, &CaseResult::skip_reason), 9);
  EXPECT_TRUE(contains(cases.at(0).message, "libnvrtc.so (NVRTC) is not installed"));
}

TEST_F(DriverChecks, WhatCublasDoesNotPromiseIsAdvisory) {
  const std::string fields =
      R"("faults": [{"call": "gemm", "action": "ignore_stride", "on": "a", "when": {"stride_a": 0}}])";
  const std::string command = "gpuvet conform --case operands.shared_input/f32 --out r.json";
  EXPECT_TRUE(contains(run_on("nvidia", fields, command).out,
                       "1 advisory: wrong values, with a batch stride of 0"));
  EXPECT_TRUE(contains(result_in("r.json").runs.at(0).cases.at(0).message, "elements wrong"));
  EXPECT_EQ(run_on("amd", fields, command).code, 1);
}

}  // namespace
}  // namespace gpuvet::test
