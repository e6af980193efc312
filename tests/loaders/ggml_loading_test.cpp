// Loading a backend, with the ggml in fake_ggml/ and on simulated drivers.

#include <fmt/format.h>

#include "core/text/text.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class GgmlLoading : public ProgramTest {
 protected:
  void SetUp() override { install("libggml-base.so", "ggml/libggml-base.so"); }

  void install(const std::string& fake, const std::string& name) const {
    fs::create_directories(path(name).parent_path());
    fs::copy_file(build_folder() / "tests/fake_ggml" / fake, path(name));
  }
  void add_backend(const std::string& name) const {
    install("libfake_ggml_plain.so", "ggml/libggml-" + name + ".so");
  }
  /// As ollama has it.
  void add_cuda(int major) const {
    const std::string runtime = fmt::format("libcudart.so.{}", major);
    install(fmt::format("libfake_ggml_cuda{}.so", major),
            fmt::format("ggml/cuda_v{}/libggml-cuda.so", major));
    install(runtime, fmt::format("ggml/cuda_v{}/{}", major, runtime));
  }

  static std::string loading(const std::string& target, const std::string& variables = "") {
    return fmt::format("env {} gpuvet-probe --list-gpus --target {}@ggml", variables, target);
  }
  std::string load(const std::string& target, const std::string& variables = "") const {
    return run(loading(target, variables)).err;
  }
};

TEST_F(GgmlLoading, StartsOnlyTheVariantWithTheHighestScore) {
  add_backend("cpu-v0");
  EXPECT_TRUE(contains(load("ggml-cpu"), "needs instructions that this CPU lacks"));
  for (const char* name : {"cpu-a3", "cpu-b7", "cpu-c5"}) {
    add_backend(name);
  }
  const Output output = run(loading("ggml-cpu"));
  EXPECT_EQ(output.code, 0);
  EXPECT_EQ(output.err, "started " + path("ggml/libggml-cpu-b7.so").string() + '\n');
}

TEST_F(GgmlLoading, ADamagedVariantIsReportedRatherThanPassedOver) {
  add_backend("cpu-a3");
  write_file_atomically(path("ggml/libggml-cpu-b7.so"), "");
  EXPECT_TRUE(contains(load("ggml-cpu"), "(empty-file)"));
}

TEST_F(GgmlLoading, RefusesAReleaseByName) {
  add_backend("cpu");
  const std::string resized = load("ggml-cpu", "FAKE_RESIZED_TYPE=12");
  EXPECT_TRUE(contains(resized, "(unsupported-release): ggml 9.8.7 ("));
  EXPECT_TRUE(contains(resized, "stores q4_k as 256 weights in 146 bytes"));
  EXPECT_TRUE(contains(load("ggml-cpu", "FAKE_API_VERSION=99"), "has backend API version 99"));
  EXPECT_EQ(run(loading("ggml-cpu", "FAKE_API_VERSION=1")).code, 0);

  const std::string base = text_of("ggml/libggml-base.so");
  for (const auto& [function, words] : {std::pair{"ggml_mul_mat_id", "lacks ggml_mul_mat_id"},
                                        {"ggml_l2_norm", "is from March 2025 or earlier"}}) {
    write_file_atomically(path("ggml/libggml-base.so"),
                          replace_all(base, function, to_upper(function)));
    EXPECT_TRUE(contains(load("ggml-cpu"), words));
  }
}

TEST_F(GgmlLoading, ABackendMustRunOnItsOwnBase) {
  add_backend("cpu");
  install("libggml-base.so", "other/libggml-base.so");
  EXPECT_EQ(run(loading("ggml-cpu", "LD_LIBRARY_PATH=other")).code, 0);
  EXPECT_TRUE(contains(load("ggml-cpu",
                            "ASAN_OPTIONS=verify_asan_link_order=0 "
                            "LD_PRELOAD=$PWD/other/libggml-base.so"),
                       "(mixed-install)"));
}

TEST_F(GgmlLoading, NamesWhatIsMissing) {
  install("libfake_ggml_cuda12.so", "ggml/libggml-cpu.so");
  EXPECT_TRUE(contains(load("ggml-hip"), "has no libggml-hip.so; it has ggml-cpu"));
  if (const Output output = run(loading("ggml-cpu")); output.code != 0) {  // Or CUDA 12 is here.
    EXPECT_TRUE(contains(output.err, "(missing-dependency): libcudart.so.12 was not found"));
  }
  install("libcudart.so.12", "ggml/libcudart.so.12");
  EXPECT_EQ(run(loading("ggml-cpu")).code, 0);
}

TEST_F(GgmlLoading, AWorkerAloneNeverFallsBackToTheCpu) {
  add_backend("cpu");
  add_backend("sycl");
  const Output output = run(loading("ggml", "FAKE_DEVICES=0"));
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.err, "for ggml-sycl, ggml-cpu; this program runs only ggml-sycl"));
  EXPECT_TRUE(contains(output.err, "(no-device): SYCL finds no device"));
  EXPECT_TRUE(contains(output.err, "  ggml    a quiet remark\n"));

  fs::rename(path("ggml/libggml-sycl.so"), path("ggml/libggml-cann.so"));
  EXPECT_TRUE(contains(load("ggml"), "(unsupported-backend): llama.cpp would use ggml-cann"));
}

TEST_F(GgmlLoading, AWorkerAloneTakesTheBackendThatIsRequired) {
  add_backend("cpu");
  const Output output = run(loading("ggml", "GPUVET_REQUIRE=vulkan"));
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.err, "has no libggml-vulkan.so"));
}

TEST_F(GgmlLoading, CtestListsWhatGpuvetWouldDemand) {
  const auto list = [this](const std::string& variables) {
    return run(variables + " gpuvet-conformance --list-suites").out;
  };
  for (const char* name : {"cpu", "blas", "cann"}) {
    add_backend(name);
  }
  const std::string family = list("GPUVET_TARGET=ggml@ggml GPUVET_CUDA_LIB=/absent");
  EXPECT_TRUE(contains(family, "layer required ggml@" + path("ggml/libggml-cann.so").string()));
  EXPECT_TRUE(contains(family, "layer required ggml-cuda@"));
  EXPECT_TRUE(contains(run("gpuvet-probe --target ggml@ggml/libggml-cann.so").err,
                       "(unsupported-backend)"));
  EXPECT_TRUE(contains(list("GPUVET_TARGET=ggml-cpu@ggml GPUVET_VULKAN_DRIVER=/absent.json"),
                       "layer required ggml-vulkan@"));

  write_file_atomically(path("shapes.csv"), "m,n,k,dtype\n64,1,256,q4_0\n");
  const std::string shapes = list("GPUVET_TARGET=ggml@ggml GPUVET_SHAPES=shapes.csv");
  EXPECT_TRUE(contains(shapes, "custom required ggml-cpu@"));
  EXPECT_TRUE(contains(shapes, "custom optional ggml-blas@"));
}

TEST_F(GgmlLoading, ADamagedFileFailsOnlyIfItIsOfTheInstall) {
  add_backend("cpu");
  write_file_atomically(path("ggml/libggml-sycl.so"), "");
  run("gpuvet doctor --json --target ggml@ggml >r.json");
  EXPECT_FALSE(result_in("r.json").unusable.at(0).diagnostic.in_driver);
  EXPECT_TRUE(result_in("r.json").unusable.at(0).affects_verdict());

  fs::remove(path("ggml/libggml-sycl.so"));
  add_backend("cuda");
  run_on("nvidia", R"("stub_driver": true)", "gpuvet doctor --json --target ggml@ggml >r.json");
  EXPECT_TRUE(result_in("r.json").unusable.at(0).diagnostic.in_driver);
}

TEST_F(GgmlLoading, TakesTheNewestCudaThatTheDriverAndTheGpuSupport) {
  const auto on = [&](const std::string& fields) {
    return run_on("nvidia", fields, loading("ggml-cuda")).err;
  };
  const std::string old_driver = R"("release": 12, "cuda_driver_version": 12040)";
  add_cuda(13);
  EXPECT_TRUE(contains(on(old_driver), "(driver-too-old): the driver supports CUDA 12.4"));
  add_cuda(12);
  EXPECT_TRUE(contains(on(old_driver), "/cuda_v12/libggml-cuda.so\n"));
  EXPECT_TRUE(contains(on(R"("release": 13)"), "/cuda_v13/libggml-cuda.so\n"));
  EXPECT_TRUE(contains(on(R"("devices": [{"architecture": "sm_70"}])"), "/cuda_v12/libggml-cuda"));
}

TEST_F(GgmlLoading, AGpuBackendGetsItsDriversDiagnosis) {
  add_backend("cuda");
  add_backend("hip");
  EXPECT_TRUE(contains(run_on("nvidia", R"("stub_driver": true)", loading("ggml-cuda")).err,
                       "(stub-library)"));
  EXPECT_TRUE(contains(run_on("amd", R"("gpu_present": false)", loading("ggml-hip")).err,
                       "(no-device): HIP sees no AMD GPU"));
  EXPECT_TRUE(contains(run_on("amd", R"("release": 7)", loading("ggml-hip", "FAKE_DEVICES=0")).err,
                       "(init-failed): the driver has 1 GPU, but ggml finds none"));
}

TEST_F(GgmlLoading, AnAbortIsBlamedOnMissingKernelsOnlyIfTheBuildLacksTheArchitecture) {
  add_backend("cuda");
  const auto code_with = [&](const std::string& architectures) {
    run_on("nvidia", R"("release": 13)",
           fmt::format("env FAKE_ARCHS={} gpuvet doctor --json --target ggml-cuda@ggml >r.json",
                       architectures));
    return result_in("r.json").unusable.at(0).diagnostic.code;
  };
  EXPECT_EQ(code_with("1000,1200"), "no-kernels-for-arch");
  EXPECT_EQ(code_with("750,900"), "crashed");
}

}  // namespace
}  // namespace gpuvet::test
