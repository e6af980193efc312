#include <algorithm>
#include <cstring>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck.h>

#include "core/error.h"
#include "sim/image/module_image.h"
#include "sim/scenario/scenario.h"
#include "tests/sim/support/compilation.h"

namespace gpuvet::sim {
namespace {

/// Draws from `lowest` to `highest` inclusive, whatever RapidCheck's current size is.
std::int64_t between(std::int64_t lowest, std::int64_t highest) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
}

template <class Value>
Value one_of(const std::vector<Value>& values) {
  return values[between(0, std::ssize(values) - 1)];
}

/// Applies a few random deletions, byte changes and insertions.
std::string mutated(std::string bytes, const std::vector<std::string>& words) {
  for (auto edits = between(1, 3); edits > 0 && !bytes.empty(); --edits) {
    const auto at = between(0, std::ssize(bytes) - 1);
    switch (between(0, 4)) {
      case 0: bytes.erase(at, between(1, 12)); break;
      case 1: bytes.insert(at, one_of(words)); break;
      case 2: bytes.replace(at, 1, one_of(words)); break;
      default: bytes[at] = static_cast<char>(between(0, 255));
    }
  }
  return bytes;
}

struct DrawnScenario {
  std::string text;
  Scenario values;
};

std::string draw_device(Vendor vendor, DeviceSpec& device) {
  device.name = "GPU " + std::to_string(between(0, 999));
  device.memory_bytes = between(1, std::int64_t{1} << 40);
  device.integrated = between(0, 1) == 1;
  device.limits.l2_bytes = static_cast<int>(between(0, INT32_MAX));
  device.architecture = vendor == Vendor::nvidia
                            ? fmt::format("sm_{}", between(10, 999))
                            : fmt::format("gfx{}{:x}", between(60, 129), between(0, 15));
  std::string fields = fmt::format(
      R"("name": "{}", "memory_bytes": {}, "integrated": {}, "architecture": "{}", "limits": {{"l2_bytes": {}}})",
      device.name, device.memory_bytes, device.integrated, device.architecture,
      device.limits.l2_bytes);
  if (vendor == Vendor::nvidia) {
    std::ranges::generate(device.mig_uuid.emplace(),
                          [] { return static_cast<char>(between(0, 255)); });
    device.readings.throttle_reasons = between(0, INT64_MAX - 1);
    fields +=
        fmt::format(R"(, "mig_uuid": "{}", "readings": {{"throttle_reasons": {}}})",
                    uuid_name("MIG-", *device.mig_uuid, vendor), device.readings.throttle_reasons);
  }
  return '{' + fields + '}';
}

DrawnScenario draw_scenario() {
  Scenario values{.vendor = between(0, 1) == 0 ? Vendor::nvidia : Vendor::amd};
  values.devices.resize(between(1, 4));
  std::vector<std::string> devices;
  devices.reserve(values.devices.size());
  for (DeviceSpec& device : values.devices) {
    devices.push_back(draw_device(values.vendor, device));
  }
  const Fault& fault = values.faults.emplace_back(
      Fault{.status = static_cast<int>(between(1, INT32_MAX)),
            .nth = between(1, 99),
            .device = static_cast<int>(between(0, std::ssize(devices) - 1))});
  std::string fields = fmt::format(
      R"("devices": [{}], "faults": [{{"call": "f", "action": "fail", "status": {}, "nth": {}, "device": {}}}])",
      fmt::join(devices, ", "), fault.status, *fault.nth, *fault.device);
  values.nvml_order.resize(devices.size());
  std::iota(values.nvml_order.begin(), values.nvml_order.end(), 0);
  if (values.vendor == Vendor::nvidia) {
    std::swap(values.nvml_order[0], values.nvml_order[between(0, std::ssize(devices) - 1)]);
    values.user_driver = fmt::format("{}.{:02}", between(0, 999), between(0, 199));
    values.stub_driver = between(0, 1) == 1;
    fields +=
        fmt::format(R"(, "user_driver": "{}", "stub_driver": {}, "nvml_order": [{}])",
                    values.user_driver, values.stub_driver, fmt::join(values.nvml_order, ", "));
  } else {
    values.kernel_architectures = {values.devices.back().architecture};
    fields +=
        fmt::format(R"(, "kernel_architectures": ["{}:xnack-"])", values.kernel_architectures[0]);
  }
  return {scenario_text(std::string(name_of(values.vendor)), fields), values};
}

/// Draws a JSON value of any type, using keys that occur in scenarios.
std::string draw_json(int depth) {
  const auto kind = between(0, depth == 0 ? 0 : 2);
  if (kind == 0) {
    return one_of<std::string>({"null", "true", "0", "1", "-1", "0.5", "1e99",
                                "18446744073709551615", R"("")", R"("gfx942")", R"("sm_")",
                                R"("MIG-")", R"("1.2")", R"("load:")", R"("hang")", R"("\u0000")"});
  }
  if (kind == 1) {
    return '[' + draw_json(depth - 1) + ']';
  }
  const auto key =
      one_of<std::string>({"architecture", "uuid", "mig_uuid", "limits", "readings", "warp_size",
                           "sm_clock_mhz", "integrated", "call", "action"});
  return fmt::format(R"({{"{}": {}}})", key, draw_json(depth - 1));
}

/// Any other exception fails the property.
template <class Allowed, class Read>
void survive(const Read& read, std::string_view prefix = "") {
  try {
    read();
  } catch (const Allowed& error) {
    RC_ASSERT(std::string_view(error.what()).starts_with(prefix) &&
              std::strlen(error.what()) > prefix.size());
  }
}

TEST(ScenarioProperties, AValidOneKeepsItsValues) {
  EXPECT_TRUE(rc::check([] {
    const auto [text, wanted] = draw_scenario();
    const Scenario read = parse_scenario(text, "s.json");
    const auto info = [](const DeviceSpec& device) {
      return std::tie(device.name, device.memory_bytes, device.integrated, device.architecture,
                      device.mig_uuid, device.limits.l2_bytes, device.readings.throttle_reasons);
    };
    RC_ASSERT(std::ranges::equal(read.devices, wanted.devices, {}, info, info));
    const auto numbers = [](const Fault& fault) {
      return std::tie(fault.status, fault.nth, fault.device);
    };
    RC_ASSERT(std::ranges::equal(read.faults, wanted.faults, {}, numbers, numbers));
    RC_ASSERT(read.nvml_order == wanted.nvml_order);
    RC_ASSERT(read.stub_driver == wanted.stub_driver);
    if (wanted.vendor == Vendor::nvidia) {
      RC_ASSERT(read.user_driver == wanted.user_driver);
    } else {
      RC_ASSERT(read.kernel_architectures == wanted.kernel_architectures);
    }
  }));
}

TEST(ScenarioProperties, AMutatedOneOpensOrIsAUsageError) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = mutated(
        draw_scenario().text, {"\"", "-", "9999999999", "e9", "[", "}", ",", ":", "\\u00", "."});
    survive<UsageError>([&] { parse_scenario(text, "s.json"); }, "s.json: ");
  }));
}

TEST(ScenarioProperties, AnyValueOfAnyFieldOpensOrIsAUsageError) {
  EXPECT_TRUE(rc::check([] {
    for (const char* key : {"release", "kernel_driver", "user_driver", "stub_driver", "devices",
                            "nvml_order", "kernel_architectures", "faults", "speed_gflops"}) {
      const std::string text = scenario_text(one_of<std::string>({"nvidia", "amd"}),
                                             fmt::format(R"("{}": {})", key, draw_json(4)));
      survive<UsageError>([&] { parse_scenario(text, "s.json"); }, "s.json: ");
    }
  }));
}

ModuleImage draw_image() {
  ModuleImage image{.format = one_of<ImageFormat>(
                        {ImageFormat::ptx, ImageFormat::cubin, ImageFormat::code_object})};
  image.architecture = image.format == ImageFormat::code_object
                           ? one_of<std::string>({"gfx900", "gfx942:sramecc+:xnack-", "gfx1201"})
                           : fmt::format("sm_{}", between(50, 121));
  image.ptx_version = image.format == ImageFormat::ptx ? static_cast<int>(between(60, 99)) : 0;
  for (auto i = between(0, 3); i > 0; --i) {
    image.kernels.push_back({fmt::format("kernel_{}", i),
                             static_cast<std::uint64_t>(between(0, 1) * between(1, 65'536))});
  }
  for (auto i = between(0, 3); i > 0; --i) {
    const std::string initial(between(0, 3), static_cast<char>(between(1, 255)));
    image.globals.push_back(
        {fmt::format("global_{}", i), static_cast<std::uint64_t>(between(3, 40)), initial});
  }
  return image;
}

TEST(ImageProperties, WhatIsWrittenIsReadBack) {
  EXPECT_TRUE(rc::check([] {
    const ModuleImage image = draw_image();
    const std::string bytes = write_image(image);
    RC_ASSERT(image_at(bytes.data()).size() == bytes.size());
    const ModuleImage read = read_image(bytes);
    const auto info = [](const ModuleImage& one) {
      return std::tie(one.format, one.architecture, one.ptx_version, one.kernels, one.globals);
    };
    const bool is_same = info(read) == info(image);
    RC_ASSERT(is_same);
  }));
}

TEST(ImageProperties, AMutatedOneIsReadOrRefused) {
  EXPECT_TRUE(rc::check([] {
    const std::string whole = write_image(draw_image());
    const std::vector<std::string> words{"{",           "}", "[", "\"", "/*",  "=",
                                         "99999999999", ".", "#", "\\", "\xff"};
    for (const std::string& bytes : {mutated(whole, words), mutated(whole, {"\xff"}),
                                     whole.substr(0, between(0, std::ssize(whole)))}) {
      const std::vector<char> exact(bytes.begin(), bytes.end());  // So that ASan sees an overrun.
      survive<BadImage>([&] { read_image({exact.data(), exact.size()}); });
    }
    const std::string source = mutated(sample_source, words);
    survive<BadImage>([&] { scan_source(source); });
  }));
}

}  // namespace
}  // namespace gpuvet::sim
