#include <algorithm>

#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class LtTargets : public ProgramTest {
 protected:
  static constexpr const char* one_case =
      "gpuvet conform --filter precision.bounded/f16 --out r.json";

  std::vector<std::string> labels() const {
    std::vector<std::string> found;
    std::ranges::transform(result_in("r.json").runs, std::back_inserter(found),
                           &gpuvet::Run::label);
    return found;
  }

  /// The types of FP8 in which a GEMM passes.
  std::string fp8_on(const std::string& vendor, const std::string& architecture,
                     int release) const {
    fs::remove(path("r.json"));
    run_on(vendor,
           R"("release": )" + std::to_string(release) + R"(, "devices": [{"architecture": ")" +
               architecture + "\"}]",
           std::string("gpuvet conform --filter 'state.repeats/e*' --out r.json --target ") +
               (vendor == "amd" ? "hipblaslt" : "cublaslt"));
    std::string types;
    const Result result = result_in("r.json");
    for (const CaseResult& check : result.runs.at(0).cases) {
      types += check.outcome == Outcome::passed ? check.id.substr(check.id.find('/')) : "";
    }
    return types;
  }
};

TEST_F(LtTargets, EachGpuHasItsOwnFamilyOfFp8OrNone) {
  EXPECT_EQ(fp8_on("nvidia", "sm_80", 13), "");
  EXPECT_EQ(fp8_on("nvidia", "sm_89", 12), "/e4m3/e5m2");
  EXPECT_EQ(fp8_on("nvidia", "sm_120", 13), "/e4m3/e5m2");
  EXPECT_EQ(fp8_on("amd", "gfx90a", 7), "");
  EXPECT_EQ(fp8_on("amd", "gfx942:xnack-", 6), "/e4m3fnuz/e5m2fnuz");
  EXPECT_EQ(fp8_on("amd", "gfx950", 7), "/e4m3/e5m2");
  EXPECT_EQ(fp8_on("amd", "gfx1201", 7), "/e4m3/e5m2");  // This GPU has no f32 kernels.
}

TEST_F(LtTargets, F32IsNeverTimedAsTf32) {
  for (const auto& [vendor, target, fields, is_timed] :
       {std::tuple{"amd", "hipblaslt", "", true},
        {"amd", "hipblaslt", R"("devices": [{"architecture": "gfx90a"}])", false},
        {"amd", "rocblas", "", true},
        {"amd", "rocblas", R"("liberties": ["exact_tf32"])", false},
        {"nvidia", "cublas", "", true},
        {"nvidia", "cublas", R"("devices": [{"architecture": "sm_75"}])", false}}) {
    SCOPED_TRACE(std::string(target) + ' ' + fields);
    const Output output = run_on(
        vendor, fields,
        std::string("gpuvet bench --dtype tf32 --shape 8x8x8 --out r.json --target ") + target);
    EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
    const std::vector<Measurement> rows = result_in("r.json").runs.at(0).measurements;
    const auto row = std::ranges::find_if(rows, &Measurement::is_plain_gemm);
    ASSERT_NE(row, rows.end());
    EXPECT_EQ(row->samples.empty(), !is_timed);
    EXPECT_EQ(row->check.message.find("in full f32") == std::string::npos, is_timed);
  }
}

TEST_F(LtTargets, CublasLtIsJudgedIn8BitsOnlyWithinItsManualsRules) {
  const auto check_of = [&](const std::string& vendor, const std::string& diagnostic) {
    fs::remove(path("r.json"));
    run_on(vendor,
           R"("faults": [{"call": "gemm", "action": "wrong_element", )"
           R"("when": {"type": ["i8", "fp8"]}}])",
           "gpuvet conform --out r.json --case custom.exact/" + diagnostic + " --target " +
               (vendor == "amd" ? "hipblaslt" : "cublaslt"));
    return result_in("r.json").runs.at(0).cases.at(0);
  };
  for (const char* diagnostic : {"int8_col_TN_8x5x4", "e4m3_col_TN_8x5x16"}) {
    EXPECT_EQ(check_of("nvidia", diagnostic).outcome, Outcome::failed) << diagnostic;
  }
  for (const char* diagnostic :
       {"int8_col_TN_7x5x4_ldc8", "int8_col_TN_8x5x3_lda4_ldb4", "int8_col_TN_8x5x4_ldc9",
        "e4m3_col_TN_7x5x16_ldc8", "e4m3_col_TN_8x5x16_ldb24"}) {
    const CaseResult check = check_of("nvidia", diagnostic);
    EXPECT_EQ(check.outcome, Outcome::skipped) << diagnostic;
    EXPECT_TRUE(contains(check.message, "cuBLASLt takes")) << diagnostic;
  }
  EXPECT_EQ(check_of("nvidia", "int8_col_NN_8x5x4").outcome, Outcome::advisory);
  EXPECT_EQ(check_of("amd", "int8_col_NN_7x5x3").outcome, Outcome::failed);
}

TEST_F(LtTargets, OnlyRdna3HasAToleranceOnIntegersAndStillFailsOnAMissingProduct) {
  for (const auto& [target, architecture, tolerance] : {std::tuple{"rocblas", "gfx1100", "within"},
                                                        {"hipblaslt", "gfx1151", "within"},
                                                        {"hipblaslt", "gfx1201", "exactly"}}) {
    fs::remove(path("r.json"));
    run_on(
        "amd",
        std::string(R"("devices": [{"architecture": ")") + architecture +
            R"("}], "faults": [{"call": "gemm", "action": "drop_remainder", "on": "k", )"
            R"("size": 8, "when": {"type": "f16"}}])",
        std::string("gpuvet conform --out r.json --case custom.exact/f16_col_NN_8x8x9 --target ") +
            target);
    const CaseResult check = result_in("r.json").runs.at(0).cases.at(0);
    EXPECT_EQ(check.outcome, Outcome::failed) << architecture;
    EXPECT_TRUE(contains(check.message, tolerance)) << architecture;
  }
}

TEST_F(LtTargets, RunByDefaultButMayBeMissingUnlessNamed) {
  EXPECT_EQ(run_on("amd", "", one_case).code, 0);
  EXPECT_EQ(labels(), (std::vector<std::string>{"rocblas", "hipblaslt", "tile-hip"}));
  const std::string missing = R"("missing_libraries": ["libhipblaslt"])";
  EXPECT_EQ(run_on("amd", missing, one_case).code, 0);
  EXPECT_EQ(run_on("amd", missing, std::string(one_case) + " --target hipblaslt").code, 3);
  EXPECT_EQ(run_on("amd", missing, "gpuvet-probe --target hipblaslt --if-available").code, 77);
}

TEST_F(LtTargets, ABrokenLibraryFails) {
  EXPECT_EQ(run_with_fault("cublasLtCreate", "fail", one_case, R"("status": 1)").code, 1);
}

TEST_F(LtTargets, OneThatDeclinesEverythingDoesNotPass) {
  for (const std::string command :
       {"conform", "bench --sweep driver", "run --sweep driver --filter loader"}) {
    const Output output =
        run_with_fault("cublasLtMatmulAlgoGetHeuristic", "fail",
                       "gpuvet " + command + " --target cublaslt", R"("status": 15)");
    EXPECT_EQ(output.code, 3) << command;
    EXPECT_TRUE(contains(output.out, "(init-failed): the library declines a plain GEMM"));
  }
}

TEST_F(LtTargets, APinAppliesOnlyToTheLtLibrary) {
  for (const auto& [vendor, target, file] : {std::tuple{"nvidia", "cublaslt", "libcublasLt.so.13"},
                                             {"amd", "hipblaslt", "libhipblaslt.so.1"}}) {
    write_file_atomically(path("pin"), R"(lib=$GPUVET_SIM_ROOT/usr/lib; cp "$lib/$2" .
      gpuvet doctor --json --target "$1@$2" >r.json)");
    EXPECT_EQ(run_on(vendor, "", std::string("sh pin ") + target + ' ' + file).code, 0);
    const Result result = result_in("r.json");
    EXPECT_EQ(result.runs.at(0).device_stack.stack.libraries.at(0).path, fs::canonical(path(file)));
    EXPECT_FALSE(result.apis.empty());
    for (const ApiReport& api : result.apis) {
      EXPECT_FALSE(api.diagnostic) << api.api;
    }
  }
}

TEST_F(LtTargets, AFindingInFp8ReplaysWithItsScales) {
  const std::string fault = R"("faults": [{"call": "gemm", "action": "ignore_scale", "on": "b"}])";
  const Output output =
      run_on("nvidia", fault, "gpuvet conform --target cublaslt --filter operands.far_apart/e4m3");
  EXPECT_TRUE(contains(output.out, "a scale other than 1"));
  const std::string replay = output.out.substr(output.out.find("replay: ") + 8);
  EXPECT_TRUE(contains(replay, "_scaleb0p5"));
  EXPECT_EQ(run(replay.substr(0, replay.find('\n'))).code, 1);
}

}  // namespace
}  // namespace gpuvet::test
