#include "results/compare/rounds.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class Ab : public ProgramTest {
 protected:
  const std::string ab_ = "gpuvet ab --shape 8x8x8 --shape 16x8x8 --out r.json ";
};

TEST_F(Ab, JudgesTheSecondAgainstTheFirst) {
  const auto with_slow_cublas = [&](const std::string& words) {
    return run_with_fault("cublasSgemm_v2", "slow_down", ab_ + words,
                          R"("size": 10, "when": {"m": 16})");
  };
  const Output output = with_slow_cublas("tile-cuda cublas");
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(
      contains(output.out, "ns  time x 1.00 (1.00 to 1.00)  unchanged\n  gemm/f32_col_NN_16x8x8 "));
  EXPECT_TRUE(contains(output.out, "ns  time x 1.10 (1.10 to 1.10)  regressed"));
  EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
  EXPECT_TRUE(contains(with_slow_cublas("cublas tile-cuda").out, "improved"));
  EXPECT_EQ(with_slow_cublas("tile-cuda cublas --threshold 15").code, 0);
}

TEST_F(Ab, LeadsWithAWorkloadsTotal) {
  write_file_atomically(path("w.csv"), "name,count,m,n,k\nup,3,16,8,8\ndown,1,8,8,8\n");
  const Output output =
      run_with_fault("cublasSgemm_v2", "slow_down", "gpuvet ab tile-cuda cublas --shapes w.csv",
                     R"("size": 10, "when": {"m": 16})");
  // The simulated time follows the FLOPs, so the first row has 6/7 of it.
  EXPECT_TRUE(
      output.out.starts_with("FAIL (simulated): on B=cublas, this workload's GEMMs take 8.6% "
                             "longer (8.6% to 8.6%); all of that is `up`"))
      << output.out;
}

TEST_F(Ab, ASettledCaseIsDroppedAtTheFirstLook) {
  run_on("amd", "", ab_ + "rocblas rocblas --budget 1000");
  const Result result = result_in("r.json");
  ASSERT_EQ(result.runs.size(), 2);
  for (const gpuvet::Run& side : result.runs) {
    EXPECT_EQ(round_times(side.measurements.at(1)).size(), 8);
    EXPECT_EQ(side.measurements.at(1).samples.size(), 32);
  }
}

TEST_F(Ab, ItsOwnOtherWorkerDoesNotMakeTheDeviceBusy) {
  // A simulated process sees no other, so the scenario stands in for the second worker.
  for (const auto& [others, verdict] : {std::pair{"1", "unchanged"}, {"2", "another process"}}) {
    EXPECT_TRUE(contains(
        run_on("nvidia",
               std::string(R"("devices": [{"readings": {"other_processes": )") + others + "}}]",
               ab_ + "cublas cublas")
            .out,
        verdict));
  }
}

TEST_F(Ab, ACrashCostsOnlyItsOwnShape) {
  const Output output = run(ab_ + "--shape 8x1x8 --shape 4x4x4 --threshold 100000 blas@" +
                            fake_blas("fortran_only") + " blas@" + fake_blas("crashes_at_one"));
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(contains(output.out, "newly failing: gemm/f32_col_NN_8x1x8: the worker was killed"));
  EXPECT_TRUE(contains(output.out, "\n  gemm/f32_col_NN_4x4x4  "));
}

TEST_F(Ab, EachSideHasItsOwnDriver) {
  const Output output = run_on("nvidia", "", ab_ + "cublas cublas --cuda-lib-b nowhere");
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.out, "A=cublas: cuBLAS"));
  EXPECT_TRUE(contains(output.out, "nowhere: unusable (pin-failed)"));
}

TEST_F(Ab, ComparingNothingIsNoPass) {
  EXPECT_EQ(run_on("nvidia", "", ab_ + "tile-cuda cublas --dtype bf16").code, 3);
  EXPECT_EQ(run(ab_ + "eigen blas@nowhere.so").code, 3);
  EXPECT_EQ(run(ab_ + "eigen").code, 2);
}

TEST_F(Ab, NeverMovesToAnotherCardInSilence) {
  const std::string fields =
      R"("devices": [{}, {}], "faults": [{"call": "cublasCreate_v2", "action": "fail", "status": 1, "device": 0}])";
  EXPECT_EQ(run_on("nvidia", fields, ab_ + "tile-cuda cublas").code, 3);
  EXPECT_EQ(run_on("nvidia", fields, ab_ + "tile-cuda cublas --device 1").code, 0);
}

}  // namespace
}  // namespace gpuvet::test
