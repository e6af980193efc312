// Simulator features that programs other than gpuvet need.

#include "core/os/shared_library.h"
#include "tests/sim/support/driver_calls.h"

namespace gpuvet::sim {
namespace {

void* by_version(const char* name, int version) {
  void* function = nullptr;
  int is_missing = -1;
  must_cu("GetProcAddress_v2", name, &function, version, 0UL, &is_missing);
  EXPECT_EQ(is_missing, function == nullptr ? 1 : 0) << name;
  return function;
}

std::string why_not_opened(const char* soname) {
  try {
    const SharedLibrary library(soname);
    return "";
  } catch (const SharedLibrary::OpenError& error) {
    return error.what();
  }
}

TEST(GetProcAddress, ChoosesByTheCudaVersion) {
  expect_clean(on_nvidia(R"("missing_symbols": ["cuMemFree_v2"])", [] {
    EXPECT_EQ(by_version("cuInit", 2000), find_function(driver_file, "cuInit"));
    EXPECT_EQ(by_version("cuMemAlloc", 3010), find_function(driver_file, "cuMemAlloc"));
    EXPECT_EQ(by_version("cuMemAlloc", 13'000), find_function(driver_file, "cuMemAlloc_v2"));
    EXPECT_EQ(by_version("cuCtxCreate", 12'040), find_function(driver_file, "cuCtxCreate_v3"));
    EXPECT_EQ(by_version("cuCtxCreate", 12'050), find_function(driver_file, "cuCtxCreate_v4"));
    EXPECT_EQ(by_version("cuMemFree", 13'000), nullptr);
    EXPECT_EQ(by_version("cuMemAlloc_v2", 13'000), nullptr);
    EXPECT_EQ(by_version("malloc", 13'000), nullptr);
    void* function = nullptr;
    EXPECT_EQ(cu("GetProcAddress", "cuNothing", &function, 11'030, 0UL), 500);
    EXPECT_EQ(cu("GetProcAddress_v2", "cuInit", &function, 13'010, 0UL, nullptr), 1);
  }));
}

TEST(GetProcAddress, IsNotInAnOldDriver) {
  expect_clean(on_nvidia(R"("cuda_driver_version": 11080)", [] {
    EXPECT_EQ(find_function(driver_file, "cuGetProcAddress_v2"), nullptr);
    void* function = nullptr;
    must_cu("GetProcAddress", "cuInit", &function, 11'080, 0UL);
  }));
}

TEST(NotSimulated, IsRefusedAsUnsupportedAndNamed) {
  const Transcript run = on_nvidia("", [] {
    EXPECT_EQ(cu("GraphLaunch"), 801);
    EXPECT_EQ(call(nvml_file, "nvmlDeviceGetFanSpeed"), 3);
    EXPECT_EQ(call("libcudart.so.13", "cudaLaunchKernel"), 801);
    EXPECT_EQ(call("libcudart.so.13", "cudaGetLastError"), 801);
    EXPECT_EQ(call(shipped_library("libamdhip64.so.7"), "hipGraphLaunch"), 801);
  });
  expect_clean(run);
  EXPECT_TRUE(run.contains("  not simulated in sim_test (process "));
  EXPECT_TRUE(run.contains("): nvmlDeviceGetFanSpeed\n"));
}

TEST(BeforeTheStart, OnlyTheUsualProbesAreNotMisuse) {
  const Transcript run = on_nvidia("", [] {
    void* context = nullptr;
    int count = 0;
    EXPECT_EQ(cu("CtxGetCurrent", &context), 3);
    EXPECT_EQ(cu("DeviceGetCount", &count), 3);
    EXPECT_EQ(call(nvml_file, "nvmlDeviceGetCount_v2", &count), 1);
    EXPECT_EQ(call(nvml_file, "nvmlShutdown"), 1);
    EXPECT_EQ(call(nvml_file, "nvmlInit_v2"), 0);
    EXPECT_EQ(call(nvml_file, "nvmlShutdown"), 0);
    EXPECT_EQ(call(nvml_file, "nvmlShutdown"), 1);
  });
  expect_misuses(run, {"cuDeviceGetCount: called before", "nvmlDeviceGetCount_v2: called before",
                       "nvmlShutdown: called after"});
}

TEST(BusIds, LeadFromCudaToNvml) {
  expect_clean(simulate_named("reordered-nvml", [] {
    std::array<char, 16> bus_id{};
    void* device = nullptr;
    unsigned index = 9;
    EXPECT_EQ(call("libcudart.so", "cudaDeviceGetPCIBusId", bus_id.data(), 16, 0), 0);
    EXPECT_EQ(call(nvml_file, "nvmlInit_v2"), 0);
    EXPECT_EQ(call(nvml_file, "nvmlDeviceGetHandleByPciBusId_v2", "0000:03:00.0", &device), 6);
    EXPECT_EQ(call(nvml_file, "nvmlDeviceGetHandleByPciBusId_v2", bus_id.data(), &device), 0);
    EXPECT_EQ(call(nvml_file, "nvmlDeviceGetIndex", device, &index), 0);
    EXPECT_EQ(index, 1);
    EXPECT_EQ(call(nvml_file, "nvmlShutdown"), 0);
  }));
}

TEST(BrokenLibraries, EachKindFailsInItsOwnWay) {
  const Transcript run =
      simulate_named(GPUVET_SIM_FIXTURES "/scenario_v1_broken_libraries.json", [] {
        EXPECT_TRUE(why_not_opened(driver_file).ends_with("file too short"));
        EXPECT_TRUE(why_not_opened(nvml_file).ends_with("invalid ELF header"));
        EXPECT_TRUE(why_not_opened(staged("libcudart.so.13").c_str()).ends_with("ELFCLASS32"));
        EXPECT_EQ(why_not_opened("libnvrtc.so.13"), "");
        EXPECT_EQ(find_function("libnvrtc.so.13", "nvrtcVersion"), nullptr);
      });
  EXPECT_EQ(run.status, 0) << run.output;
}

TEST(Flags, ChangeTheScenarioAndTraceTheCalls) {
  const auto prepare = [](const fs::path&) {
    return Command{{GPUVET_SIM_LAUNCHER, "--trace", "healthy-nvidia", "--set", "release=12",
                    "--fail=cuInit:802:3", "--without", "cuDeviceGet", "--without", "libnvrtc",
                    "--"}};
  };
  const Transcript run = rerun(prepare, [] {
    EXPECT_TRUE(fs::exists(staged("libcudart.so.12")));
    EXPECT_FALSE(fs::exists(staged("libnvrtc.so.12")));
    EXPECT_EQ(find_function(driver_file, "cuDeviceGet"), nullptr);
    for (const int status : {0, 0, 802}) {
      EXPECT_EQ(cu("Init", 0U), status);
    }
    EXPECT_EQ(cu("CtxSynchronize"), 201);
  });
  expect_clean(run);
  EXPECT_TRUE(
      run.contains(")\n  cuInit (3 times)\n    cuInit fails with 802, as scripted\n"
                   "  cuCtxSynchronize\n    cuCtxSynchronize fails: invalid context\n"));
}

TEST(Flags, AreCarriedIntoReplayCommands) {
  const Transcript run =
      launch({"healthy-amd", "--set", "release=6", "--", "sh", "-c",
              R"(gpuvet-sim "$GPUVET_SIM_SCENARIO" -- sh -c 'ls $GPUVET_SIM_ROOT/usr/lib')"});
  EXPECT_TRUE(run.contains("libamdhip64.so.6"));
}

TEST(Flags, BadOnesAreRefusedByName) {
  const std::vector<std::array<std::string, 3>> cases{
      {"--fail", "cuInit", "give CALL:STATUS"},
      {"--fail", "cuNothing:1", "'cuNothing' is not a simulated function"},
      {"--broken", "libcuda:sad", "choose from: empty, text"},
      {"--broken", "libsad:empty", "unknown library 'libsad'"},
      {"--set", "release", "give FIELD=VALUE"},
      {"--set", "release=9", "with these flags: release"},
      {"--trace", "--tra", "unknown option '--tra'"},
      {"--trace", "--set", "--set: 1 required FIELD=VALUE missing"}};
  for (const auto& [flag, value, message] : cases) {
    const Transcript run = launch({"healthy-nvidia", flag, value, "--", "true"});
    EXPECT_EQ(run.status, 2);
    EXPECT_TRUE(run.contains(message));
  }
}

}  // namespace
}  // namespace gpuvet::sim
