#include <array>
#include <csignal>

#include "tests/sim/support/simulation.h"

namespace gpuvet::sim {
namespace {

constexpr const char* cudart = "libcudart.so.13";

Transcript shell(const std::string& scenario, const std::string& script) {
  return launch({scenario, "--", "sh", "-c", script});
}

std::string fault_on(const std::string& function, const std::string& fields) {
  return scenario_text("nvidia", R"("faults": [{"call": ")" + function + "\", " + fields + "}]");
}

void expect_usage_error(const Transcript& run, const std::string& message) {
  EXPECT_EQ(run.status, 2);
  EXPECT_TRUE(run.contains(message));
  EXPECT_TRUE(run.output.starts_with("gpuvet sim: ")) << run.output;
  EXPECT_EQ(run.output.find('\n') + 1, run.output.size()) << run.output;
}

void select_device() {
  EXPECT_EQ(call(cudart, "cudaSetDevice", 0), 0);
}

TEST(Launcher, RefusesBadUsageInOneLine) {
  expect_usage_error(launch({}), "no scenario given");
  expect_usage_error(launch({"--lsit"}), "unknown option '--lsit'");
  expect_usage_error(launch({"--list", "healthy-amd"}), "--list takes no arguments");
  expect_usage_error(launch({"healthy-amd", "true"}), "expected -- before 'true'");
  expect_usage_error(launch({"healthy-amd", "--"}), "no program given");
  expect_usage_error(launch({"healthy", "--", "true"}), "choose from: dead-amd, dead-nvidia");
  expect_usage_error(launch({"absent.json", "--", "true"}), "cannot read absent.json");
  expect_usage_error(launch({"/dev/zero", "--", "true"}), "over the limit");
  expect_usage_error(launch({"healthy-amd", "--", "no-such-program"}),
                     "cannot run no-such-program");
}

TEST(Launcher, RefusesAFaultOnAnUnknownCall) {
  expect_usage_error(simulate(fault_on("hipFree", R"("action": "hang")"), [] {}),
                     "scenario.json: faults[0].call: 'hipFree' is not a simulated function");
}

TEST(Launcher, RefusesToRemoveTheMarker) {
  expect_usage_error(
      simulate(scenario_text("amd", R"("missing_symbols": ["gpuvet_simulated"])"), [] {}),
      "missing_symbols[0]");
}

TEST(Launcher, RefusesAnUnknownLibrary) {
  expect_usage_error(simulate(scenario_text("amd", R"("missing_libraries": ["hip"])"), [] {}),
                     "choose from: libamdhip64, librocblas");
}

TEST(Launcher, HelpsAndLists) {
  const Transcript help = launch({"--help"});
  EXPECT_EQ(help.status, 0);
  for (const char* text : {"Usage: gpuvet sim SCENARIO [OPTION...] -- PROGRAM",
                           "repeated):\n  --without NAME ", "\nExamples:\n"}) {
    EXPECT_TRUE(help.contains(text));
  }
  EXPECT_TRUE(launch({"--list"}).contains("healthy-amd-rocm5      One MI210"));
}

TEST(Launcher, PassesOnTheExitStatus) {
  const Transcript run = shell("healthy-amd", "exit 42");
  EXPECT_EQ(run.status, 42);
  EXPECT_EQ(run.output, "sim: no process used the simulated libraries\n");
}

TEST(Launcher, StagesTheMachine) {
  const std::string list =
      "cd $GPUVET_SIM_ROOT; echo $GPUVET_SIM_SCENARIO dev/* $(LC_ALL=C ls usr/lib)";
  EXPECT_TRUE(
      shell("healthy-nvidia-cuda11", list + "; cat sys/module/nvidia/version")
          .contains("cuda11 dev/nvidia0 libcublas.so.11 libcublasLt.so.11 libcuda.so.1 "
                    "libcuda.so.520.61.05 libcudart.so.11.0 libgpuvet_sim_blas.so "
                    "libgpuvet_sim_engine.so libnvidia-ml.so.1 "
                    "libnvidia-ml.so.520.61.05 libnvrtc-builtins.so.11.8 libnvrtc.so.11.2\n520."));
  EXPECT_TRUE(shell("dead-amd", list + "; cat sys/module/amdgpu/version")
                  .contains("dead-amd dev/dri dev/kfd hipblaslt libamd_smi.so.26 libamdhip64.so.7 "
                            "libgpuvet_sim_blas.so "
                            "libgpuvet_sim_engine.so libhipblaslt.so.1 libhiprtc.so.7 "
                            "librocblas.so.5 rocblas\n6."));
  EXPECT_TRUE(shell(GPUVET_SIM_FIXTURES "/scenario_v1.json", list)
                  .contains("dev/nvidia0 dev/nvidia1 libcublasLt.so.12 libcuda.so.1 "));
}

TEST(Launcher, IsOnThePathAndHidesAnEnclosingSimulation) {
  const Transcript run = shell("healthy-amd", R"(gpuvet-sim healthy-nvidia -- sh -c '
      case $LD_LIBRARY_PATH in *$0*) exit 1;; $GPUVET_SIM_ROOT/usr/lib*) exit 0;; esac
      exit 1' "$GPUVET_SIM_ROOT")");
  EXPECT_EQ(run.status, 0) << run.output;
}

TEST(Launcher, RemovesASymbolFromTheFile) {
  expect_clean(simulate(scenario_text("nvidia", R"("missing_symbols": ["cudaFree"])"), [] {
    EXPECT_EQ(find_function(cudart, "cudaFree"), nullptr);
    EXPECT_NE(find_function(cudart, "cudaFreeHost"), nullptr);
    select_device();
  }));
}

TEST(Faults, CrashLeavesTheLeaksUnknownButKeepsTheMisuse) {
  const Transcript run = simulate(fault_on("cudaSetDevice", R"("action": "crash")"), [] {
    call("libcublas.so.13", "cublasDgemm");
    select_device();
  });
  EXPECT_EQ(run.status, 128 + SIGSEGV);
  EXPECT_TRUE(run.contains("leaks unknown (1 process died before being counted), 1 misuse\n"));
  EXPECT_FALSE(run.contains("0 leaks"));
}

TEST(Faults, Hang) {
  const auto body = [] {
    expect_hang();
    select_device();
  };
  EXPECT_TRUE(simulate(fault_on("cudaSetDevice", R"("action": "hang")"), body).timed_out);
}

TEST(Faults, Exit) {
  const std::string scenario = fault_on("cudaSetDevice", R"("action": "exit", "status": 9)");
  EXPECT_EQ(simulate(scenario, select_device).status, 9);
}

TEST(Faults, Chatter) {
  const Transcript run =
      simulate(fault_on("cudaSetDevice", R"("action": "chatter")"), select_device);
  expect_clean(run);
  EXPECT_TRUE(run.contains("simulated chatter from cudaSetDevice"));
}

TEST(Faults, ABlasStatusIsNotTranslated) {
  expect_clean(simulate(fault_on("cublasCreate_v2", R"("action": "fail", "status": 8)"), [] {
    void* handle = nullptr;
    EXPECT_EQ(call("libcublas.so.13", "cublasCreate_v2", &handle), 8);
  }));
}

TEST(Faults, AnOldDriver) {
  expect_clean(simulate(scenario_text("nvidia", R"("cuda_driver_version": 12090)"), [] {
    int value = 0;
    EXPECT_EQ(call(cudart, "cudaGetDeviceCount", &value), 35);
    EXPECT_STREQ(call<const char*>(cudart, "cudaGetErrorName", 35), "cudaErrorInsufficientDriver");
    EXPECT_EQ(call(cudart, "cudaDriverGetVersion", &value), 0);
    EXPECT_EQ(value, 12090);
  }));
}

// The remaining tests load the shipped libraries directly, with no launcher and no scenario.

/// Returns the bytes that the call wrote, or an empty string if it is not exported.
std::string properties(const std::string& file, const std::string& function) {
  if (find_function(shipped_library(file), function) == nullptr) {
    return "";
  }
  std::string buffer(2000, '?');
  EXPECT_EQ(call(shipped_library(file), function, buffer.data(), 0), 0);
  return buffer.substr(0, buffer.find_last_not_of('?') + 1);
}

TEST(Releases, EachHasItsOwnProperties) {
  EXPECT_EQ(properties("libcudart.so.11.0", "cudaGetDeviceProperties").size(), 728);
  EXPECT_EQ(properties("libcudart.so.11.0", "cudaGetDeviceProperties_v2").size(), 0);
  EXPECT_EQ(properties("libcudart.so.12", "cudaGetDeviceProperties_v2").size(), 1032);
  EXPECT_EQ(properties("libcudart.so.13", "cudaGetDeviceProperties").size(), 1008);
  EXPECT_EQ(properties("libcudart.so.13", "cudaGetDeviceProperties_v2").size(), 0);
  EXPECT_EQ(properties("libamdhip64.so.5", "hipGetDevicePropertiesR0600").size(), 0);
  EXPECT_EQ(properties("libamdhip64.so.7", "hipGetDeviceProperties").find("gfx942"), 396);
  EXPECT_EQ(properties("libamdhip64.so.6", "hipGetDevicePropertiesR0600").find("gfx942"), 1160);
}

TEST(Releases, EachRocblasBringsItsOwnHip) {
  for (const int release : {5, 6, 7}) {
    const std::string rocblas = shipped_library("librocblas.so." + std::to_string(release - 2));
    int version = 0;
    EXPECT_EQ(call(rocblas, "hipRuntimeGetVersion", &version), 0);
    EXPECT_EQ(version / 10'000'000, release);
    std::array<char, 32> text{};
    EXPECT_EQ(call(rocblas, "rocblas_get_version_string", text.data(), 3UL), 4);
    EXPECT_EQ(call(rocblas, "rocblas_get_version_string", text.data(), text.size()), 0);
    EXPECT_EQ(text[0] - '0', release - 2);
    // Before 7, a call that succeeds wipes the last error.
    call(rocblas, "hipSetDevice", 1);
    call(rocblas, "hipSetDevice", 0);
    EXPECT_EQ(call(rocblas, "hipGetLastError"), release < 7 ? 0 : 101);
  }
}

TEST(Releases, OnlyTheFacadesAreMarked) {
  EXPECT_NE(find_function(shipped_library("libcublas.so.12"), "gpuvet_simulated"), nullptr);
  EXPECT_EQ(find_function(shipped_library("libcublas.so.12"), "cudaMalloc"), nullptr);
  EXPECT_NE(find_function(shipped_library("libgpuvet_unrelated.so"), "gpuvet_unrelated"), nullptr);
  EXPECT_EQ(find_function(shipped_library("libgpuvet_unrelated.so"), "gpuvet_simulated"), nullptr);
}

}  // namespace
}  // namespace gpuvet::sim
