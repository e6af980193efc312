#include <algorithm>

#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class PlantedFault : public ProgramTest {
 protected:
  /// Expects the cases that match `filter` to fail with `message`.
  void expect_caught(const std::string& call, const std::string& action, const std::string& filter,
                     const std::string& message) {
    const Output output = run_with_fault(call, action, "gpuvet conform --filter '" + filter + "'");
    EXPECT_EQ(output.code, 1) << call << ' ' << action << ' ' << filter;
    EXPECT_TRUE(contains(output.out, message));
  }
};

TEST_F(PlantedFault, EachGemmEntryPointIsChecked) {
  for (const char* call : {"cublasSgemm_v2", "cublasDgemm_v2", "rocblas_sgemm", "rocblas_dgemm"}) {
    expect_caught(call, "wrong_element", "gemm.exact/*_7x5x3", "shrunk from ");
  }
  for (const char* call : {"cublasSgemmStridedBatched", "cublasDgemmStridedBatched",
                           "rocblas_sgemm_strided_batched", "rocblas_dgemm_strided_batched"}) {
    expect_caught(call, "wrong_element", "batched.bounded/*batch7*", "_9x5x13_batch7");
  }
}

TEST_F(PlantedFault, EachKindOfWrongAnswerIsCaught) {
  expect_caught("cublasSgemm_v2", "skip_tail", "gemm.exact/*_7x5x3", "got NaN");
  expect_caught("cublasSgemm_v2", "ignore_beta_zero", "gemm.exact/*_7x5x3", "got NaN");
  expect_caught("cublasSgemm_v2", "low_precision", "gemm.bounded/*_7x5x3", "within");
  expect_caught("cublasSgemm_v2", "overwrite_padding", "gemm.exact/*7x5x3*padded",
                "into the padding");
}

TEST_F(PlantedFault, EachLinearLayerCaseChecksItsAnswer) {
  for (const std::string name : {"exact", "bounded", "uploads_weights_once",
                                 "replaces_changed_weights", "refuses_wrong_sizes"}) {
    expect_caught("rocblas_dgemm", "wrong_element", "linear." + name + "/f64_row_in7*",
                  "elements wrong");
  }
}

TEST_F(PlantedFault, FaultsOfKindsThatVendorsHaveShippedAreCaughtAndReplayed) {
  for (const auto& [filter, when] :
       {std::pair{"models.decode/f16", R"("m": {"min": 1536}, "n": {"min": 8, "max": 64})"},
        {"models.prefill/bf16", R"("m": {"min": 1024}, "n": {"min": 512}, "beta": 1)"},
        {"models.long_k/e4m3", R"("m": {"min": 16}, "n": {"min": 16}, "k": {"min": 50000})"},
        {"models.long_vectors/f32", R"("m": {"min": 3145681}, "op_a": "t", "beta": 1)"},
        {"algorithms.first_eight/bf16", R"("algorithm": 2)"}}) {
    const auto conform = [&](const std::string& id) {
      return run_with_fault("gemm", "wrong_element",
                            "gpuvet conform --target cublaslt --out r.json --case " + id,
                            std::string(R"("when": {)") + when + "}");
    };
    ASSERT_EQ(conform(filter).code, 1) << filter;
    const CaseResult failure = result_in("r.json").runs.at(0).cases.at(0);
    EXPECT_EQ(failure.finding, finding_class::wrong_result);
    EXPECT_TRUE(failure.replay.starts_with("custom.")) << failure.replay;
    EXPECT_EQ(conform(failure.replay).code, 1) << failure.replay;
  }
}

TEST_F(PlantedFault, ShortCutsForZerosAndForSharedMemoryAreCaught) {
  for (const auto& [trait, cause] : {std::pair{"skips_zero_columns", "rows and columns of zeros"},
                                     {"assumes_gram_matrix", "A and B in the same memory"}}) {
    const Output output =
        run("gpuvet conform --filter 'operands.zero_lines/f32:operands.same_memory/f32' --target "
            "blas@" +
            fake_blas(trait));
    EXPECT_TRUE(contains(output.out, "1 passed, 1 failed"));
    EXPECT_TRUE(contains(output.out, cause));
  }
}

TEST_F(PlantedFault, AFailedCopyFailsTheDeviceSuite) {
  const Output output = run_with_fault("cudaMemcpyAsync", "fail",
                                       "gpuvet conform --filter 'device.*'", R"("status": 1)");
  EXPECT_TRUE(contains(output.out, "0 passed, 15 failed"));
  EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
}

TEST_F(PlantedFault, AStatusThatNoRealDeviceHasConfirmedIsOnlyAdvisory) {
  const Output output = run_with_fault("cublasSgemm_v2", "accept_bad_arguments",
                                       "gpuvet conform --filter refused_by_library");
  EXPECT_EQ(output.code, 0);
  EXPECT_TRUE(contains(
      output.out, "24 advisory: an invalid argument drew no error, against the cuBLAS manual"));
}

TEST_F(PlantedFault, ScalingThePaddingByBetaIsCaught) {
  const Output output = run("gpuvet conform --filter 7x5x3_scaled_padded --target blas@" +
                            fake_blas("scales_padding"));
  EXPECT_TRUE(contains(output.out, "0 passed, 32 failed"));
  EXPECT_TRUE(contains(output.out, "FAILED memory in 32 cases: a write outside C"));
}

}  // namespace
}  // namespace gpuvet::test
