#include <fmt/format.h>

#include "results/format/result_file.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class TileTargets : public ProgramTest {
 protected:
  KernelRecord first_kernel() const { return result_in("r.json").runs.at(0).kernels.at(0); }

  const std::string one_case_ = "gpuvet conform --out r.json --case gemm.exact/f32_col_NN_7x5x3";
  const std::string no_nvrtc_ = R"("missing_libraries": ["libnvrtc"])";
};

TEST_F(TileTargets, PassOnEachSimulatedVendorAndWaveSize) {
  for (const auto& [vendor, target, architecture, kernel] :
       {std::tuple{"nvidia", "tile-cuda", "sm_86", "8x16_w32_NN"},
        {"amd", "tile-hip", "gfx90a:sramecc+:xnack-", "8x8_w64_NN"},
        {"amd", "tile-hip", "gfx1201", "8x8_w32_NN"}}) {
    const Output output = run_on(
        vendor, fmt::format(R"("devices": [{{"architecture": "{}"}}])", architecture),
        fmt::format(
            "gpuvet conform --out r.json --target {} --filter '*-shapes.*:precision.*:models.*'",
            target));
    EXPECT_EQ(output.code, 0) << output.out;
    EXPECT_FALSE(contains(output.out, "advisory"));
    EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
    EXPECT_TRUE(first_kernel().name.ends_with(kernel));
  }
}

TEST_F(TileTargets, TheResultSaysWhereEachKernelCameFrom) {
  for (const auto& [flags, origin] : {std::pair{"", "nvrtc"},
                                      {"", "cache"},
                                      {"--no-compile", "cache"},
                                      {"--recompile", "nvrtc"}}) {
    run_on("nvidia", "", one_case_ + " --target tile-cuda --kernel-cache cache " + flags);
    EXPECT_EQ(first_kernel().origin, origin);
    EXPECT_EQ(first_kernel().shared_bytes, 16'896);
  }
  EXPECT_EQ(list_folder(path("cache")), std::vector{path("cache/simulated")});
  EXPECT_EQ(run("GPUVET_RECOMPILE=1 gpuvet doctor --no-compile").code, 2);
}

TEST_F(TileTargets, AnUnwritableCacheWarnsOnce) {
  write_file_atomically(path("file"), "");
  const Output output =
      run_on("nvidia", R"("devices": [{}, {}])", one_case_ + " --kernel-cache file/cache");
  EXPECT_EQ(output.code, 0);
  EXPECT_TRUE(contains(output.out, "warning: kernels are not cached in "));
  EXPECT_EQ(output.out.find("warning"), output.out.rfind("warning"));
}

TEST_F(TileTargets, TheLackOfACompilerFailsOnlyARunThatAskedForThem) {
  const Output output = run_on("nvidia", no_nvrtc_, one_case_);
  EXPECT_EQ(output.code, 0);
  EXPECT_TRUE(contains(output.out, "tile-cuda: unusable (no-compiler)"));
  EXPECT_EQ(run_on("nvidia", no_nvrtc_, one_case_ + " --target tile-cuda").code, 3);
  EXPECT_EQ(run_on("nvidia", no_nvrtc_, one_case_ + " --recompile").code, 3);
  EXPECT_EQ(
      run_on("nvidia", no_nvrtc_, "gpuvet-conformance --target tile-cuda --if-available").code, 77);
}

TEST_F(TileTargets, AnUnsupportedGpuFailsOnlyARunThatAskedForThem) {
  const std::string volta = R"("devices": [{"architecture": "sm_70"}])";
  const Output output = run_on("nvidia", volta, one_case_ + " --require cuda");
  EXPECT_EQ(output.code, 0);
  EXPECT_TRUE(contains(output.out, "(no-compiler): NVRTC 13.0 failed for sm_70"));
  EXPECT_EQ(run_on("nvidia", volta, one_case_ + " --target tile-cuda").code, 3);
}

TEST_F(TileTargets, ADriverThatRefusesEveryImageIsUnusable) {
  const Output output = run_with_fault("hipModuleLoadData", "fail", one_case_, R"("status": 209)");
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(contains(output.out, "hipModuleLoadData returned 209"));
  EXPECT_EQ(result_in("r.json").runs.at(0).label, "rocblas");
}

TEST_F(TileTargets, ALaunchThatDoesNothingFails) {
  for (const char* name : {"gemm.exact/f32_col_NN_7x5x3", "own_kernels.every_tuning",
                           "own_kernels.compiled_from_ptx"}) {
    EXPECT_EQ(run_with_fault("cuLaunchKernel", "do_nothing",
                             fmt::format("gpuvet conform --target tile-cuda --case {}", name))
                  .code,
              1);
  }
}

TEST_F(TileTargets, APtxFailureIsSkippedOnlyIfThePtxIsTooNew) {
  const std::string command =
      "gpuvet conform --target tile-cuda --case own_kernels.compiled_from_ptx";
  EXPECT_TRUE(contains(
      run_with_fault("cuModuleLoadDataEx", "fail", command, R"("status": 222, "nth": 2)").out,
      "nothing was checked on tile-cuda (all available PTX is newer than the driver)"));
  EXPECT_EQ(
      run_with_fault("cuModuleLoadDataEx", "fail", command, R"("status": 218, "nth": 2)").code, 1);
}

TEST_F(TileTargets, ADriverThatDisagreesWithTheModelGetsAnAdvisory) {
  const Output output =
      run_on("nvidia", R"("devices": [{"limits": {"blocks_per_multiprocessor": 24}}])",
             "gpuvet conform --target tile-cuda --case own_kernels.occupancy");
  EXPECT_TRUE(contains(output.out, "1 advisory: gpuvet_chase_v8: the driver fits 24 blocks of 32"));
}

TEST_F(TileTargets, APinNamesTheDriver) {
  const std::string pinned = "sh -c '" + one_case_ + " --target tile-cuda@$GPUVET_SIM_ROOT/";
  for (const char* pin : {"usr/lib'", "usr/lib/libcuda.so.1'"}) {
    EXPECT_EQ(run_on("nvidia", "", pinned + pin).code, 0);
  }
  for (const char* pin : {"dev'", "usr/lib/libcublas.so.13'"}) {
    run_on("nvidia", "", pinned + pin);
    EXPECT_EQ(result_in("r.json").unusable.at(0).diagnostic.code, "pin-failed");
  }
  EXPECT_TRUE(contains(run("gpuvet conform --target tile-opencl@.").out, "(pin-failed)"));
}

TEST_F(TileTargets, NewSpillsShowInAComparison) {
  run_on("nvidia", "", one_case_ + " --target tile-cuda");
  Result later = result_in("r.json");
  later.runs.at(0).kernels.at(0).spill_bytes = 48;
  later.runs.at(0).kernels.at(0).compiler = "NVRTC 13.1";
  write_result(path("later.json"), later);
  const Output output = run("gpuvet compare r.json later.json");
  EXPECT_TRUE(contains(output.out, "changed  the kernels' compiler: NVRTC 13.0 -> NVRTC 13.1"));
  EXPECT_TRUE(
      contains(output.out, "changed  gpuvet_gemm_128x128x8_8x16_w32_NN: spill bytes 0 -> 48"));
}

}  // namespace
}  // namespace gpuvet::test
