#include "tests/sim/support/driver_calls.h"

namespace gpuvet::sim {
namespace {

using UuidBytes = std::array<unsigned char, 16>;

/// Returns nullopt if the query fails.
std::optional<int> hip_attribute(int release, int attribute, int device) {
  int value = 0;
  const int status = call("libamdhip64.so." + std::to_string(release), "hipDeviceGetAttribute",
                          &value, attribute, device);
  return status == 0 ? std::optional(value) : std::nullopt;
}

TEST(Devices, TheDriverGivesTheirLimits) {
  const std::string devices = R"("devices": [{},
      {"name": "Small", "integrated": true, "limits": {"multiprocessors": 7}}])";
  expect_clean(on_nvidia(devices, [] {
    must_cu("Init", 0U);
    for (const auto& [attribute, value] : {std::pair{1, 1024},
                                           {4, 64},
                                           {6, 65'535},
                                           {8, 49'152},
                                           {10, 32},
                                           {13, 1'980'000},
                                           {16, 132},
                                           {18, 0},
                                           {36, 2'619'000},
                                           {38, 52'428'800},
                                           {39, 2048},
                                           {75, 9},
                                           {81, 233'472},
                                           {97, 232'448},
                                           {106, 32},
                                           {111, 1024}}) {
      EXPECT_EQ(query_cu<int>("DeviceGetAttribute", attribute, 0), value) << attribute;
    }
    EXPECT_EQ(query_cu<int>("DeviceGetAttribute", 16, 1), 7);
    EXPECT_EQ(query_cu<int>("DeviceGetAttribute", 18, 1), 1);
    int value = 0;
    EXPECT_EQ(cu("DeviceGetAttribute", &value, 9999, 0), 1);
    std::array<char, 4> name{};
    must_cu("DeviceGetName", name.data(), 4, 1);
    EXPECT_STREQ(name.data(), "Sma");
  }));
}

TEST(Devices, OnlyTheNewerCallNamesAMigInstance) {
  expect_clean(on_nvidia(three_nvidia_devices, [] {
    must_cu("Init", 0U);
    EXPECT_EQ(query_cu<UuidBytes>("DeviceGetUuid", 2)[0], 0xcc);
    EXPECT_EQ(query_cu<UuidBytes>("DeviceGetUuid_v2", 2)[0], 0xdd);
    EXPECT_EQ(query_cu<UuidBytes>("DeviceGetUuid_v2", 1)[0], 0xab);
  }));
}

TEST(Devices, Hip6DerivesSomeAttributes) {
  const std::string fields = R"("release": 6, "devices": [{}, {"architecture": "gfx1201"}])";
  expect_clean(simulate(scenario_text("amd", fields), [] {
    for (const auto& [attribute, value] : {std::pair{5, 2'100'000},
                                           {25, 2},
                                           {56, 1024},
                                           {63, 304},
                                           {74, 65'536},
                                           {75, 0},
                                           {76, 304 * 65'536},
                                           {87, 64},
                                           {10'002, 65'536}}) {
      EXPECT_EQ(hip_attribute(6, attribute, 0), value) << attribute;
    }
    EXPECT_EQ(hip_attribute(6, 63, 1), 32);
  }));
}

TEST(Devices, Hip5LacksTwoAttributes) {
  expect_clean(simulate(scenario_text("amd", R"("release": 5)"), [] {
    EXPECT_EQ(call("libamdhip64.so.5", "hipInit", 0U), 0);
    EXPECT_EQ(hip_attribute(5, 63, 0), 304);
    EXPECT_EQ(hip_attribute(5, 25, 0), std::nullopt);
    EXPECT_EQ(hip_attribute(5, 75, 0), std::nullopt);
  }));
}

TEST(Devices, HipKeepsAStackLimit) {
  expect_clean(simulate(scenario_text("amd"), [] {
    const std::string hip = "libamdhip64.so.7";
    std::size_t bytes = 0;
    EXPECT_EQ(call(hip, "hipDeviceSetLimit", 0, 4096UL), 0);
    EXPECT_EQ(call(hip, "hipDeviceSetLimit", 0, 128UL << 10), 1);
    EXPECT_EQ(call(hip, "hipDeviceGetLimit", &bytes, 1), 215);
    EXPECT_EQ(call(hip, "hipDeviceGetLimit", &bytes, 0), 0);
    EXPECT_EQ(bytes, 4096);
  }));
}

}  // namespace
}  // namespace gpuvet::sim
