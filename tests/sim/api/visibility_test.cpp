#include <cstdlib>

#include "tests/sim/support/driver_calls.h"

namespace gpuvet::sim {
namespace {

struct VisibilityRow {
  Environment variables;
  std::string devices;  // One digit per visible device: its memory size in bytes.
};

void set_variables(const Environment& variables) {
  for (const auto& [name, value] : variables) {
    ::setenv(name.c_str(), value.c_str(), 1);
  }
}

/// Returns each visible device's size, from cudaMemGetInfo or hipMemGetInfo.
std::string devices_of_runtime(const std::string& library, const std::string& prefix) {
  int count = 0;
  const int status = call(library, prefix + "GetDeviceCount", &count);
  EXPECT_EQ(status, count == 0 ? 100 : 0);
  std::string devices;
  for (int device = 0; device < count; ++device) {
    std::size_t free = 0;
    std::size_t total = 0;
    if (device != 0) {  // The first is current from the start.
      call(library, prefix + "SetDevice", device);
    }
    call(library, prefix + "MemGetInfo", &free, &total);
    devices += std::to_string(total);
  }
  return devices;
}

class CudaVisibility : public testing::TestWithParam<std::pair<const char*, const char*>> {};

TEST_P(CudaVisibility, IsTheSameForTheDriverAndTheRuntime) {
  expect_clean(on_nvidia(three_nvidia_devices, [] {
    const std::string expected = GetParam().second;
    query_cu<int>("DriverGetVersion");
    set_variables({{"CUDA_VISIBLE_DEVICES", GetParam().first}, {"HIP_VISIBLE_DEVICES", "9"}});
    EXPECT_EQ(cu("Init", 0U), expected.empty() ? 100 : 0);
    set_variables({{"CUDA_VISIBLE_DEVICES", "0"}});  // Ignored after cuInit.
    for (int device = 0; device < std::ssize(expected); ++device) {
      EXPECT_EQ(query_cu<std::size_t>("DeviceTotalMem_v2", device), expected[device] - '0');
    }
    EXPECT_EQ(devices_of_runtime("libcudart.so.13", "cuda"), expected);
  }));
}

INSTANTIATE_TEST_SUITE_P(
    Lists, CudaVisibility,
    testing::Values(std::pair("2,0", "31"), std::pair("", ""), std::pair("0,2,-1,1", "13"),
                    std::pair("1,3,0", "2"), std::pair("1,1,0", "2"),
                    std::pair("GPU-ab,GPU-aa", "21"), std::pair("GPU-a", ""),
                    std::pair("MIG-dd000000-0000-0000-0000-000000000001", "3")));

class HipVisibility : public testing::TestWithParam<VisibilityRow> {};

TEST_P(HipVisibility, FiltersTwice) {
  const std::string devices = R"("devices": [{"memory_bytes": 1}, {"memory_bytes": 2},
      {"memory_bytes": 3, "uuid": "GPU-0123456789abcdef"}])";
  expect_clean(simulate(scenario_text("amd", devices), [] {
    set_variables(GetParam().variables);
    EXPECT_EQ(devices_of_runtime("libamdhip64.so.7", "hip"), GetParam().devices);
  }));
}

INSTANTIATE_TEST_SUITE_P(
    Lists, HipVisibility,
    testing::Values(
        VisibilityRow{{{"ROCR_VISIBLE_DEVICES", "2,1"}, {"HIP_VISIBLE_DEVICES", "1"}}, "2"},
        VisibilityRow{{{"ROCR_VISIBLE_DEVICES", "GPU-0123456789abcdef,0"}}, "31"},
        VisibilityRow{{{"ROCR_VISIBLE_DEVICES", ""}}, ""},
        VisibilityRow{{{"HIP_VISIBLE_DEVICES", "2"}, {"CUDA_VISIBLE_DEVICES", "0"}}, "3"},
        VisibilityRow{{{"HIP_VISIBLE_DEVICES", ""}, {"CUDA_VISIBLE_DEVICES", "1"}}, "2"}));

TEST(Visibility, AFaultNamesADeviceAsTheScenarioDoes) {
  const std::string fault =
      R"(, "faults": [{"call": "cuDevicePrimaryCtxRetain", "action": "fail", "status": 46, "device": 0},
      {"call": "cuCtxSynchronize", "action": "fail", "status": 719, "device": 2}])";
  expect_clean(on_nvidia(three_nvidia_devices + fault, [] {
    set_variables({{"CUDA_VISIBLE_DEVICES", "2,0"}});
    void* context = enter_device(0);
    EXPECT_EQ(query_cu<int>("CtxGetDevice"), 0);
    EXPECT_EQ(cu("CtxSynchronize"), 719);
    EXPECT_EQ(cu("DevicePrimaryCtxRetain", &context, 1), 46);
    must_cu("DevicePrimaryCtxRelease_v2", 0);
  }));
}

TEST(Visibility, HoldsWithoutAScenario) {
  const Transcript run = rerun([](const fs::path&) { return Command{}; },
                               [] {
                                 set_variables({{"CUDA_VISIBLE_DEVICES", "1"}});
                                 EXPECT_EQ(call(shipped_library(driver_file), "cuInit", 0U), 100);
                               });
  EXPECT_EQ(run.status, 0) << run.output;
}

}  // namespace
}  // namespace gpuvet::sim
