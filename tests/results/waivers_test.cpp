#include "model/waivers/waivers.h"

#include "core/text/text.h"
#include "model/problem_id.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class Waivers : public testing::Test {
 protected:
  std::size_t count_active(const std::string& today = "2027-01-31") const {
    return waivers_for(waivers_, run_.target.name, run_.device_stack, today).size();
  }
  CaseResult after_waiving(CaseResult result) const {
    waive(result, {waivers_[0]});
    return result;
  }
  static std::string error_for(const std::string& fields) {
    return usage_error_of(
        [&] { parse_waivers(R"({"format_version": 1, "waivers": [{)" + fields + "}]}"); });
  }

  std::vector<Waiver> waivers_ =
      parse_waivers(read_file(source_folder() / "tests/results/fixtures/waivers-v1.json", 1 << 20));
  gpuvet::Run run_{
      .target = {"cublas"},
      .device_stack = {{.name = "NVIDIA H100 PCIe"}, {.libraries = {{"cuBLAS", "12.4.5"}}}}};
  const CaseResult failure_{"operands.alpha_zero/f32", Outcome::failed, "NaN",
                            finding_class::wrong_result};
};

TEST_F(Waivers, VersionOneOpensWhole) {
  const Waiver& w = waivers_.at(0);
  EXPECT_EQ((std::vector{w.target, w.from_version, w.to_version, w.device, w.build, w.cases,
                         w.finding, w.reason, w.source, w.expires}),
            (std::vector<std::string>{"cublas", "12.1", "12.4", "*H100* | sm_80", "*",
                                      "operands.alpha_zero/*", "wrong-result",
                                      "A is read when alpha is 0", "our tracker", "2027-01-31"}));
  EXPECT_EQ(waivers_.at(1).target, "eigen");
}

TEST_F(Waivers, ApplyOnlyWithinTheirVersions) {
  for (const auto& [version, expected] :
       {std::pair{"12.0.9", 0}, {"12.1", 1}, {"12.4.5", 1}, {"12.5.0", 0}, {"12.40", 0}, {"", 0}}) {
    run_.device_stack.stack.libraries[0].version = version;
    EXPECT_EQ(count_active(), expected) << version;
  }
}

TEST_F(Waivers, ApplyOnlyToTheirDeviceAndUntilTheyExpire) {
  EXPECT_EQ(count_active("2027-02-01"), 0);
  run_.device_stack.device.name = "A100";
  EXPECT_EQ(count_active(), 0);
  run_.device_stack.device.architecture = "sm_80";
  EXPECT_EQ(count_active(), 1);
}

TEST_F(Waivers, FollowTheLibraryUnderAnotherTargetsName) {
  run_.target.name = "blas";
  EXPECT_EQ(count_active(), 1);
  run_.device_stack.stack.libraries[0].name = "Other";
  EXPECT_EQ(count_active(), 0);
}

TEST_F(Waivers, DoNotFollowALibraryThatAnotherTargetLoads) {
  run_.target.name = "cublaslt";
  run_.device_stack.stack.libraries.insert(run_.device_stack.stack.libraries.begin(),
                                           {"cuBLASLt", "12.4.5"});
  EXPECT_EQ(count_active(), 0);
  waivers_[0].target = "cublas | cublaslt";
  EXPECT_EQ(count_active(), 1);
}

TEST_F(Waivers, CoverOnlyTheProblemsThatTheyName) {
  const std::vector<Waiver> written = parse_waivers(R"({"format_version": 1, "waivers": [
      {"target": "cublas", "cases": "*", "reason": "r", "problems": "f16_* | bf16_*",
       "limits": {"n": {"min": 8, "max": 9}, "ld_bytes": {"max": 200}}}]})");
  waivers_ = parse_waivers(to_waiver_file(written.at(0)));
  for (const auto& [id, outcome] : {std::pair{"gemm/f16_col_NN_1x8x1", Outcome::known},
                                    {"gemm/bf16_row_NN_9x1x1_lda100", Outcome::known},
                                    {"gemm/bf16_row_NN_9x1x1_lda101", Outcome::failed},
                                    {"gemm/f16_row_NN_1x8x1", Outcome::failed},
                                    {"gemm/f16_col_NN_1x10x1", Outcome::failed},
                                    {"gemm/f32_col_NN_1x8x1", Outcome::failed},
                                    {"driver.runs_a_kernel", Outcome::failed}}) {
    EXPECT_EQ(after_waiving({id, Outcome::failed, "", failure_.finding}).outcome, outcome) << id;
  }
}

TEST(ShippedWaivers, CoverOnlyTheDocumentedDefects) {
  const std::vector<Waiver> shipped =
      parse_waivers(read_file(source_folder() / "results/waivers.json", 1 << 20));
  ASSERT_FALSE(shipped.empty());
  for (const Waiver& waiver : shipped) {
    EXPECT_NE(waiver.finding, "") << waiver.reason;
  }
  // Each row: covered or not, target, version, architecture, case, class and problem.
  for (const char* row :
       {"yes openblas 0.3.34 - shapes.dense/f32 crash f32_row_NN_2x2x2_batch2",
        "no openblas 0.3.34 - shapes.dense/f32 crash f32_row_NN_2x2x2",
        "no openblas 0.3.34 - batched.exact/x wrong-result f32_col_NN_2x2x2_batch2",
        "no openblas 0.3.34 - gemm/x wrong-result f32_col_NN_2x2x2_batch2",
        "no openblas 0.3.34 - custom.exact/x contract f32_col_NN_2x2x2_batch2",
        "yes clblast 1.7.0 - operands.alpha_zero/f32 wrong-result f32_col_NN_2x2x2_alpha0",
        "yes cublas 13.1.0 sm_90 full.far_lines/f16 memory f16_col_NN_3x3x3_lda1073741840",
        "no cublas 13.1.1 sm_90 full.far_lines/f16 memory f16_col_NN_3x3x3_lda1073741840",
        "no cublas 13.1.0 sm_80 full.far_lines/f16 memory f16_col_NN_3x3x3_lda1073741840",
        "no cublas 13.1.0 sm_90 full.far_lines/f16 memory f16_col_NN_3x3x3_lda1048576",
        "yes cublaslt 13.1.0 sm_100 state.streams/f16 wrong-result f16_col_NN_64x64x64",
        "yes cublaslt 13.1.0 sm_120 operands.shared_input/f16 memory "
        "f16_col_NN_3x2x5_batch3_stridea0",
        "yes cublas 13.6.0 sm_121 models.long_vectors/f32 wrong-result "
        "f32_col_TN_3145760x1x2_beta1",
        "yes rocblas 5.2.0 gfx1201 shapes.skinny/f64 wrong-result f64_row_NN_2097219x1x1",
        "no rocblas 5.2.0 gfx1201 shapes.skinny/f64 wrong-result f64_col_NN_2097219x1x1",
        "no rocblas 5.2.0 gfx942 shapes.skinny/f64 wrong-result f64_col_NN_1x2097219x1",
        "yes hipblaslt 1.2 gfx942 full.far_members/f16 memory "
        "f16_col_NN_5x4x3_batch2_stridec4294967312",
        "no rocblas 5.2.0 gfx942 full.far_members/f16 memory "
        "f16_col_NN_5x4x3_batch2_stridec2147483664"}) {
    const std::vector<std::string> word = split(row, ' ');
    const DeviceStack device_stack{{.architecture = word.at(3)},
                                   {.libraries = {{word[1], word[2]}}}};
    EXPECT_EQ(find_waiver(waivers_for(shipped, word[1], device_stack, "2027-01-01"), word.at(4),
                          word.at(5), parse_problem(word.at(6))) != nullptr,
              word[0] == "yes")
        << row;
  }
}

TEST(ShippedWaivers, CoverOnlyTheDocumentedDefectsOfLayers) {
  const std::vector<Waiver> shipped =
      parse_waivers(read_file(source_folder() / "results/waivers.json", 1 << 20));
  // Each row: covered or not, target, build, driver, its version, case and problem.
  for (const char* row :
       {"yes,ggml-cpu,AVX2 REPACK,,,layer.padded/q4_k,q4_k_col_TN_40x5x512_ldb544",
        "no,ggml-cpu,AVX2,,,layer.padded/q4_k,q4_k_col_TN_40x5x512_ldb544",
        "no,ggml-cpu,AVX2 REPACK,,,layer.padded/q4_k,q4_k_col_TN_40x1x512_ldb544",
        "no,ggml-cpu,AVX2 REPACK,,,layer.padded/q4_k,q4_k_col_TN_40x5x512_lda768_ldb768",
        "yes,ggml-vulkan,,NVIDIA,595.45,layer.batch_strides/f16w,f16w_col_TN_2x2x2_batch2_stridea8",
        "no,ggml-vulkan,,NVIDIA,595.45,layer.batch_strides/f16w,f16w_col_TN_2x1x2_batch2_stridea8",
        "yes,ggml-vulkan,KHR_coopmat,Mesa llvmpipe,26.2.3,layer.x/f32w,f32w_col_TN_36x9x64",
        "yes,ggml-vulkan,KHR_coopmat,Mesa llvmpipe,26.2.3,layer.x/f32w,f32w_col_TN_128x65x64",
        "no,ggml-vulkan,KHR_coopmat,Mesa llvmpipe,26.2.3,layer.x/f32w,f32w_col_TN_128x63x64",
        "no,ggml-vulkan,KHR_coopmat,Mesa llvmpipe,26.2.3,layer.x/f32w,f32w_col_TN_128x72x64",
        "no,ggml-vulkan,KHR_coopmat,Mesa llvmpipe,26.2.3,layer.x/f32w,f32w_col_TN_36x8x64",
        "no,ggml-vulkan,KHR_coopmat,Mesa llvmpipe,26.3.0,layer.x/f32w,f32w_col_TN_36x9x64",
        "no,ggml-vulkan,KHR_coopmat,Mesa radv,26.2.3,layer.x/f32w,f32w_col_TN_36x9x64",
        "no,ggml-vulkan,none,Mesa llvmpipe,26.2.3,layer.x/f32w,f32w_col_TN_36x9x64"}) {
    const std::vector<std::string> word = split(row, ',');
    const DeviceStack device_stack{
        {}, {.libraries = {{.name = word.at(1), .build = word.at(2)}, {word.at(3), word.at(4)}}}};
    EXPECT_EQ(find_waiver(waivers_for(shipped, word[1], device_stack, "2027-01-01"), word.at(5),
                          finding_class::wrong_result, parse_problem(word.at(6))) != nullptr,
              word[0] == "yes")
        << row;
  }
}

TEST_F(Waivers, ShippedWaiversDoNotApplyToSimulatedStacks) {
  run_.device_stack.stack.simulated = true;
  EXPECT_EQ(count_active(), 1);
  waivers_[0].shipped = true;
  EXPECT_EQ(count_active(), 0);
}

TEST_F(Waivers, CoverOnlyFailuresOfTheirCasesAndClass) {
  EXPECT_EQ(after_waiving(failure_).outcome, Outcome::known);
  EXPECT_EQ(after_waiving(failure_).waiver, "A is read when alpha is 0 (our tracker)");
  EXPECT_EQ(after_waiving({failure_.id, Outcome::failed, "", finding_class::crash}).outcome,
            Outcome::failed);
  EXPECT_EQ(after_waiving({"operands.scalars/f32", Outcome::failed, "", failure_.finding}).outcome,
            Outcome::failed);
  EXPECT_EQ(after_waiving({failure_.id, Outcome::passed}).outcome, Outcome::passed);
}

TEST_F(Waivers, AreReportedWhenStaleExpiredOrUnused) {
  const auto notices = [&](const char* today, bool all_ran = true) {
    const std::vector<std::string> lines = review_waivers(waivers_, run_, today, all_ran);
    return lines.empty() ? "" : lines.front().substr(0, lines.front().find(':'));
  };
  EXPECT_EQ(notices("2027-01-01"), "unused waiver");
  run_.cases = {{"operands.alpha_zero/f64", Outcome::passed}};
  EXPECT_EQ(notices("2027-01-01"), "stale waiver");
  EXPECT_EQ(notices("2027-01-01", false), "");
  run_.cases.push_back(after_waiving(failure_));
  EXPECT_EQ(notices("2027-01-01"), "");
  EXPECT_EQ(notices("2028-01-01"), "expired waiver");
}

TEST_F(Waivers, AnErrorNamesTheBadField) {
  const std::string needed = R"("target": "mkl", "cases": "*", "reason": "r")";
  EXPECT_EQ(error_for(needed + R"(, "expires": null)"), "");
  EXPECT_TRUE(
      contains(error_for(needed + R"(, "expiry": "2027-01-01")"), "unknown field 'expiry'"));
  EXPECT_TRUE(
      contains(error_for(needed + R"(, "expires": "01/02/2027")"), "waivers[0].expires must"));
  EXPECT_TRUE(
      contains(error_for(needed + R"(, "expires": "2027-02-30")"), "waivers[0].expires must"));
  EXPECT_TRUE(
      contains(error_for(needed + R"(, "to_version": "<3")"), "waivers[0].to_version must"));
  EXPECT_TRUE(contains(error_for(needed + R"(, "finding": "leak")"), "waivers[0].finding must"));
  for (const auto& [limits, message] : {std::pair{R"({"lda": {"min": 1}})", "unknown field 'lda'"},
                                        {R"({"n": {"min": 1, "most": 2}})", "unknown field 'most'"},
                                        {R"({"n": {}})", "limits.n must"},
                                        {R"({"n": {"min": 2, "max": 1}})", "limits.n must"}}) {
    EXPECT_TRUE(contains(error_for(needed + R"(, "limits": )" + limits), message));
  }
  EXPECT_TRUE(contains(error_for(R"("target": "mkl", "cases": "*")"), "reason is missing"));
  EXPECT_TRUE(
      contains(usage_error_of([] { parse_waivers(R"({"format_version": 2})"); }), "reads only 1"));
}

TEST(WaiverLimits, SeeASeparateOutput) {
  const auto sizes = limited_sizes(parse_problem("f16_col_NN_2x3x4_batch2_ldd50_outofplace"));
  EXPECT_EQ(sizes.at("ld_bytes"), 100);
  EXPECT_EQ(sizes.at("stride"), 150);
  EXPECT_EQ(sizes.at("elements"), 150);
}

}  // namespace
}  // namespace gpuvet::test
