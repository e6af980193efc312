#include <algorithm>

#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class Survey : public ProgramTest {
 protected:
  std::vector<std::string> labels() const {
    std::vector<std::string> all;
    std::ranges::transform(result_in("r.json").runs, std::back_inserter(all), &gpuvet::Run::label);
    return all;
  }
  using Labels = std::vector<std::string>;

  const std::string conform_ = "gpuvet conform --out r.json --case gemm.exact/f32_col_NN_7x5x3";
  const std::string two_devices_ = R"("devices": [{}, {"uuid": "GPU-0123abcd00001111"}])";
};

TEST_F(Survey, WithAGpuTheDefaultIsItsVendorOnEveryDevice) {
  EXPECT_EQ(run_on("amd", two_devices_, conform_).code, 0);
  EXPECT_EQ(labels(), (Labels{"rocblas:0", "rocblas:1", "hipblaslt:0", "hipblaslt:1", "tile-hip:0",
                              "tile-hip:1"}));
  run_on("amd", two_devices_, conform_ + " --device GPU-0123abcd00001111");
  EXPECT_EQ(labels(), (Labels{"rocblas:1", "hipblaslt:1", "tile-hip:1"}));
  run_on("amd", two_devices_, "env GPUVET_TARGET=eigen " + conform_);
  EXPECT_EQ(labels(), Labels{"eigen"});
}

TEST_F(Survey, WithoutOneItIsWhateverWorks) {
  const Output output = run_on("nvidia", R"("gpu_present": false)", conform_);
  EXPECT_EQ(output.code, 0);
  EXPECT_EQ(labels(), Labels{"eigen"});
  EXPECT_TRUE(contains(output.out,
                       "cublas: unusable (no-device): the driver sees no GPU\n"
                       "cublaslt: unusable (no-device): the driver sees no GPU\n"
                       "tile-cuda: unusable (no-device): the driver sees no GPU\n"
                       "rocblas: unusable (not-found): libamdhip64.so (HIP) is not installed\n"));
}

TEST_F(Survey, WhatIsNamedOrRequiredMustBeThere) {
  for (const std::string flags : {" --require rocm:3", " --require cuda", " --target openblas",
                                  " --device 2", " --target eigen --require opencl"}) {
    EXPECT_EQ(run_on("amd", two_devices_, conform_ + flags).code, 3) << flags;
  }
  EXPECT_EQ(run_on("amd", two_devices_, conform_ + " --require rocm:2").code, 0);
}

TEST_F(Survey, OurKernelsMayHaveNothingToDoUnlessNamed) {
  const std::string doubles = "gpuvet conform --case gemm.exact/f64_col_NN_7x5x3";
  EXPECT_EQ(run_on("amd", "", doubles).code, 0);
  EXPECT_EQ(run_on("amd", "", doubles + " --target eigen --require rocm").code, 0);
  EXPECT_EQ(run_on("amd", "", doubles + " --target eigen --target tile-hip").code, 3);
}

TEST_F(Survey, ADeathWhileLoadingNamesTheCallAndSparesTheOthers) {
  const Output output = run_with_fault("cudaGetDeviceCount", "crash", "gpuvet doctor");
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.out, "(crashed)"));
  EXPECT_TRUE(contains(output.out, "during: cudaGetDeviceCount"));
  EXPECT_TRUE(contains(output.out, "eigen: usable"));
}

TEST_F(Survey, ADeviceThatCannotBeOpenedIsNotUsable) {
  const Output output =
      run_with_fault("cublasCreate_v2", "fail", "gpuvet doctor", R"("status": 3)");
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.out, "cublasCreate_v2 returned 3"));
  EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
}

TEST_F(Survey, JsonStaysValidWhateverALibraryPrints) {
  EXPECT_EQ(run_with_fault("cudaGetDeviceCount", "chatter", "gpuvet doctor --json >r.json").code,
            0);
  EXPECT_EQ(labels(), (Labels{"cublas", "cublaslt", "tile-cuda", "eigen"}));
}

TEST_F(Survey, OneDeviceThatWillNotOpenLeavesTheOthersTested) {
  EXPECT_EQ(
      run_on(
          "amd",
          two_devices_ +
              R"(, "faults": [{"call": "rocblas_create_handle", "action": "crash", "device": 0}])",
          conform_)
          .code,
      3);
  EXPECT_EQ(labels(),
            (Labels{"rocblas:1", "hipblaslt:0", "hipblaslt:1", "tile-hip:0", "tile-hip:1"}));
  EXPECT_TRUE(contains(result_in("r.json").unusable.at(0).diagnostic.cause, "opening device 0"));
}

}  // namespace
}  // namespace gpuvet::test
