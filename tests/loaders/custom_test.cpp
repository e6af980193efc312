#include <fmt/format.h>

#include "results/store/baseline_store.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

class CustomGemm : public ProgramTest {
 protected:
  Output conform(const std::string& variables, const std::string& target,
                 const std::string& flags = "", const std::string& scenario = "") const {
    return run(fmt::format("{} {} gpuvet conform --target {}@{} {}", variables,
                           scenario.empty() ? "" : "gpuvet sim " + scenario + " --", target,
                           fake_blas("custom_gemm"), flags));
  }
};

TEST_F(CustomGemm, PassesOnEachGpuAndLeaksNothing) {
  for (const auto& [platform, vendor] : {std::pair{"cuda", "nvidia"}, {"hip", "amd"}}) {
    const Output output =
        conform(fmt::format("CUSTOM_PLATFORM={}", platform), fmt::format("custom-{}", platform),
                "--filter '*-shapes.*:precision.*'", fmt::format("healthy-{}", vendor));
    EXPECT_EQ(output.code, 0) << output.out;
    EXPECT_TRUE(contains(output.out, "Wrapper 2.5"));
    EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
  }
}

TEST_F(CustomGemm, FailsOnAnotherStream) {
  EXPECT_EQ(conform("CUSTOM_PLATFORM=cuda CUSTOM_TRAIT=default_stream", "custom-cuda",
                    "--filter gemm.exact/f32 --fail-fast", "healthy-nvidia")
                .code,
            1);
}

TEST_F(CustomGemm, GetsBuffersAndOffsetsOnOpenCl) {
  if (run("gpuvet doctor --target clblast").code != 0) {
    GTEST_SKIP() << "there is no CLBlast";
  }
  const Output output =
      conform("CUSTOM_PLATFORM=opencl", "custom-opencl", "--case custom.exact/f32_row_TN_7x5x3");
  EXPECT_TRUE(contains(output.out, "1 passed, 0 failed"));
}

TEST_F(CustomGemm, TakesFp8WithItsScales) {
  const std::string flags = "--filter 'types.*:operands.zero_lines/*:precision.bounded/*'";
  const Output output = conform("CUSTOM_TRAIT=fp8", "custom", flags);
  EXPECT_TRUE(contains(output.out, "PASS: CPU only, 1 target, 2 types, 6 checks"));
  EXPECT_TRUE(
      contains(conform("CUSTOM_TRAIT=fp8_unscaled", "custom", flags).out, "a scale other than 1"));
}

TEST_F(CustomGemm, HasItsStatusShown) {
  const Output output = conform("", "custom", "--filter gemm.exact/f32 --fail-fast");
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(contains(output.out, "gpuvet_gemm returned 42"));
}

TEST_F(CustomGemm, CannotPassByDecliningEverything) {
  const Output output = conform("CUSTOM_TRAIT=declining", "custom");
  EXPECT_EQ(output.code, 3) << output.out;
}

TEST_F(CustomGemm, IsRefusedWithTheReason) {
  for (const auto& [variable, reason] : {std::pair{"CUSTOM_TRAIT=newer", "upgrade gpuvet"},
                                         {"CUSTOM_TRAIT=mute", "does not describe itself"},
                                         {"CUSTOM_PLATFORM=hip", "name it as custom-hip@PATH"}}) {
    const Output output = conform(variable, "custom");
    EXPECT_EQ(output.code, 3);
    EXPECT_TRUE(contains(output.out, reason));
  }
  EXPECT_TRUE(contains(run("gpuvet conform --target custom@" + fake_blas("fortran_only")).out,
                       "lacks gpuvet_gemm_describe, gpuvet_gemm"));
}

TEST_F(CustomGemm, NeverUsesAnotherLibrarysBaseline) {
  const BaselineStore store(path("store"));
  gpuvet::Run own = sample_run("custom");
  store.save(sample_result({own}));
  own.target.pin = "/another/build/folder/example.so";
  EXPECT_TRUE(store.find(own, ""));
  own.device_stack.stack.libraries.front().name = "Another";
  EXPECT_FALSE(store.find(own, ""));
}

}  // namespace
}  // namespace gpuvet::test
