#include <csignal>
#include <fstream>

#include <sys/wait.h>
#include <unistd.h>

#include "sim/launcher/real_gpus.h"
#include "tests/sim/support/driver_calls.h"

namespace gpuvet::sim {
namespace {

std::string load_fault(const std::string& stem, const std::string& fields) {
  return R"("faults": [{"call": "load:)" + stem + "\", " + fields + "}]";
}

void open_driver() {
  find_function(driver_file, "cuInit");
}

TEST(Staging, AnOlderDriverLacksNewerFunctions) {
  expect_clean(on_nvidia(R"("cuda_driver_version": 12040)", [] {
    must_cu("Init", 0U);
    EXPECT_NE(find_function(driver_file, "cuGreenCtxCreate"), nullptr);
    EXPECT_NE(find_function(driver_file, "cuEventElapsedTime"), nullptr);
    EXPECT_NE(find_function(nvml_file, "nvmlDeviceGetCurrentClocksEventReasons"), nullptr);
    EXPECT_EQ(find_function(driver_file, "cuGreenCtxStreamCreate"), nullptr);
    EXPECT_EQ(find_function(driver_file, "cuEventElapsedTime_v2"), nullptr);
  }));
}

TEST(Staging, RemovesWhatTheScenarioNames) {
  const std::string fields =
      R"("missing_libraries": ["libnvidia-ml", "libnvrtc-builtins", "libcublasLt"],
      "missing_symbols": ["cuMemAlloc_v2", "nvrtcGetCUBIN"])";
  expect_clean(on_nvidia(fields, [] {
    must_cu("Init", 0U);
    for (const char* file : {nvml_file, "libnvrtc-builtins.so.13.0", "libcublasLt.so.13"}) {
      EXPECT_FALSE(fs::exists(staged(file))) << file;
    }
    EXPECT_EQ(find_function(driver_file, "cuMemAlloc_v2"), nullptr);
    EXPECT_EQ(find_function("libnvrtc.so.13", "nvrtcGetCUBIN"), nullptr);
    EXPECT_NE(find_function("libnvrtc.so.13", "nvrtcGetCUBINSize"), nullptr);
  }));
}

TEST(Staging, OnlyTheNvmlStubContainsTheBanner) {
  for (const std::string file :
       {"libnvidia-ml-stub.so", nvml_file, "libcuda-stub.so", driver_file}) {
    EXPECT_EQ(read_file(shipped_library(file), SIZE_MAX).find("stub library") != std::string::npos,
              file == "libnvidia-ml-stub.so")
        << file;
  }
}

TEST(Staging, OnlyHipBefore7HoldsTheCompiler) {
  EXPECT_NE(find_function(shipped_library("libamdhip64.so.6"), "hiprtcGetCode"), nullptr);
  EXPECT_EQ(find_function(shipped_library("libamdhip64.so.7"), "hiprtcGetCode"), nullptr);
}

TEST(Staging, ForgetsVisibilityOnlyBesideRealGpus) {
  for (const auto& [node, kept] : {std::pair{"nvidiactl", 4}, {"nvidia3", 1}, {"kfd", 1}}) {
    const TemporaryFolder devices;
    std::ofstream(devices.path() / node).close();
    Environment environment{{"CUDA_VISIBLE_DEVICES", "1"},
                            {"HIP_VISIBLE_DEVICES", "1"},
                            {"ROCR_VISIBLE_DEVICES", "1"},
                            {"HOME", "/"}};
    unset_real_visibility(environment, devices.path());
    EXPECT_EQ(environment.size(), kept) << node;
  }
}

TEST(LoadFaults, Crash) {
  EXPECT_EQ(on_nvidia(load_fault("libcuda", R"("action": "crash")"), open_driver).status,
            128 + SIGSEGV);
}

TEST(LoadFaults, Hang) {
  EXPECT_TRUE(on_nvidia(load_fault("libcuda", R"("action": "hang")"), [] {
                expect_hang();
                open_driver();
              }).timed_out);
}

TEST(LoadFaults, ExitInADependency) {
  const auto open_cublas = [] { find_function("libcublas.so.13", "cublasCreate_v2"); };
  EXPECT_EQ(
      on_nvidia(load_fault("libcublasLt", R"("action": "exit", "status": 9)"), open_cublas).status,
      9);
}

TEST(LoadFaults, ChatterDoesNotCountAsUsingTheLibraries) {
  const Transcript run = on_nvidia(load_fault("libcuda", R"("action": "chatter")"), open_driver);
  EXPECT_TRUE(run.contains("simulated chatter from load:libcuda\n"));
  EXPECT_TRUE(run.contains("no process used"));
}

TEST(LoadFaults, NeedAKnownLibrary) {
  EXPECT_TRUE(on_nvidia(load_fault("libhiprtc", R"("action": "hang")"), [] {
              }).contains("faults[0].call: unknown library 'libhiprtc'"));
}

TEST(Staging, AProgramMayForkUntilCudaStarts) {
  const Transcript run = on_nvidia("", [] {
    query_cu<int>("DriverGetVersion");
    EXPECT_EQ(call(nvml_file, "nvmlInit_v2"), 0);
    std::fflush(stdout);
    const pid_t child = ::fork();
    if (child == 0) {
      std::exit(cu("Init", 0U));
    }
    int status = -1;
    ::waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(call(nvml_file, "nvmlShutdown"), 0);
  });
  EXPECT_EQ(run.status, 0);
  EXPECT_TRUE(run.contains("sim: 2 processes used the simulated libraries: 0 leaks, 0 misuses"));
}

void multiply_on(int device) {
  const std::string rocblas = "librocblas.so.5";
  void* handle = nullptr;
  void* c = nullptr;
  const float zero = 0;
  call(rocblas, "hipSetDevice", device);
  call(rocblas, "hipMalloc", &c, 4UL);
  EXPECT_EQ(call(rocblas, "rocblas_create_handle", &handle), 0);
  std::printf("multiplying on %d\n", device);
  std::fflush(stdout);
  call(rocblas, "rocblas_sgemm", handle, 111, 111, 1, 1, 1, &zero, c, 1, c, 1, &zero, c, 1);
}

TEST(RocblasKernels, TheFirstGemmAbortsWithoutThem) {
  const Transcript run = simulate_named("igpu-and-dgpu-amd", [] {
    std::signal(SIGABRT, [](int) { std::_Exit(0); });
    multiply_on(1);
    multiply_on(0);
  });
  EXPECT_EQ(run.status, 128 + SIGABRT);
  EXPECT_TRUE(run.contains(
      "multiplying on 0\nrocBLAS error: no TensileLibrary file for the architecture gfx1036\n"));
}

TEST(RocblasKernels, EachHasAFile) {
  const auto files_of = [](const std::string& scenario) {
    return launch(
        {scenario, "--", "sh", "-c", "cd $GPUVET_SIM_ROOT/usr/lib/rocblas/library; echo *"});
  };
  EXPECT_TRUE(files_of("healthy-amd").output.starts_with("TensileLibrary_lazy_gfx942.dat\n"));
  EXPECT_TRUE(files_of("no-kernels-amd").contains("gfx1100.dat TensileLibrary_lazy_gfx90a.dat"));
}

}  // namespace
}  // namespace gpuvet::sim
