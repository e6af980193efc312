#include "sim/scenario/scenario.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "sim/scenario/device_spec.h"
#include "sim/scenario/driver_release.h"
#include "sim/scenario/json_field.h"

namespace gpuvet::sim {
namespace {

constexpr int format_version = 1;
constexpr std::size_t max_devices = 64;
constexpr std::size_t max_entries = 1000;
constexpr std::size_t max_word_bytes = JsonField::max_word_bytes;

int read_int(const JsonField& field, int lowest, int highest) {
  return static_cast<int>(field.integer(lowest, highest));
}

std::vector<JsonField> entries_of(const JsonField& object, const std::string& key) {
  const auto list = object.find(key);
  return list ? list->elements(max_entries) : std::vector<JsonField>();
}

void refuse_gpu_fields(const JsonField& root) {
  for (const char* key : {"release", "kernel_driver", "devices", "gpu_present", "speed_gflops",
                          "speed_noise_percent", "unlisted_gpus"}) {
    if (const auto field = root.find(key)) {
      field->reject("is not for the vendor cpu");
    }
  }
}

void read_software(const JsonField& root, Scenario& scenario) {
  const bool nvidia = scenario.vendor == Vendor::nvidia;
  if (const auto release = root.find("release")) {
    scenario.release = nvidia ? read_int(*release, 11, 13) : read_int(*release, 5, 7);
  }
  if (const auto version = root.find("kernel_driver")) {
    scenario.kernel_driver = version->text(max_word_bytes);
  }
  scenario.user_driver = scenario.kernel_driver;
  if (const auto version = find_for(Vendor::nvidia, scenario.vendor, root, "user_driver")) {
    scenario.user_driver = version->text(max_word_bytes);
    if (!is_driver_release(scenario.user_driver)) {
      version->reject("must be a release such as 580.95.05");
    }
  }
  if (const auto stub = find_for(Vendor::nvidia, scenario.vendor, root, "stub_driver")) {
    scenario.stub_driver = stub->boolean();
  }
  if (const auto version = find_for(Vendor::nvidia, scenario.vendor, root, "cuda_driver_version")) {
    scenario.cuda_driver_version = read_int(*version, 0, 99'990);
  }
  if (const auto soname = find_for(Vendor::amd, scenario.vendor, root, "amd_smi_soname")) {
    scenario.amd_smi_soname = read_int(*soname, 23, 26);
  }
  for (const JsonField& entry : entries_of(root, "missing_symbols")) {
    scenario.missing_symbols.push_back(entry.text(max_word_bytes));
  }
  for (const JsonField& entry : entries_of(root, "missing_libraries")) {
    scenario.missing_libraries.push_back(entry.text(max_word_bytes));
  }
  for (const JsonField& entry : entries_of(root, "broken_libraries")) {
    entry.allow_only({"library", "as"});
    scenario.broken_libraries.push_back({entry.require("library").text(max_word_bytes),
                                         entry.require("as").choice<Breakage>("breakage")});
  }
}

void read_hardware(const JsonField& root, Scenario& scenario) {
  if (const auto devices = root.find("devices")) {
    scenario.devices.clear();
    for (const JsonField& entry : devices->elements(max_devices)) {
      scenario.devices.push_back(read_device(entry, scenario.vendor, scenario.devices.size()));
    }
  }
  if (const auto present = root.find("gpu_present")) {
    scenario.gpu_present = present->boolean();
  }
  if (const auto count = root.find("unlisted_gpus")) {
    scenario.unlisted_gpus = read_int(*count, 0, max_devices);
  }
  if (const auto speed = root.find("speed_gflops")) {
    scenario.speed_gflops = speed->number(0.001, 1e7);
  }
  if (const auto noise = root.find("speed_noise_percent")) {
    scenario.speed_noise_percent = noise->number(0, 100);
  }
}

/// What follows from the devices unless the scenario says otherwise.
void derive_from_devices(Scenario& scenario) {
  scenario.nvml_order.resize(scenario.devices.size());
  std::iota(scenario.nvml_order.begin(), scenario.nvml_order.end(), 0);
  scenario.kernel_architectures.clear();
  for (const DeviceSpec& device : scenario.devices) {
    scenario.kernel_architectures.push_back(without_features(device.architecture));
  }
}

void read_device_lists(const JsonField& root, Scenario& scenario) {
  if (const auto list = find_for(Vendor::nvidia, scenario.vendor, root, "nvml_order")) {
    std::vector<int> order;
    for (const JsonField& entry : list->elements(max_devices)) {
      order.push_back(read_int(entry, 0, max_devices - 1));
    }
    if (!std::ranges::is_permutation(order, scenario.nvml_order)) {
      list->reject("must hold the index of each device once");
    }
    scenario.nvml_order = order;
  }
  if (const auto list = find_for(Vendor::amd, scenario.vendor, root, "kernel_architectures")) {
    scenario.kernel_architectures.clear();
    for (const JsonField& entry : list->elements(max_devices)) {
      scenario.kernel_architectures.push_back(read_amd_architecture(entry));
    }
  }
}

}  // namespace

// Stored scenarios rely on these defaults, so changing one takes a new format version.
Scenario healthy_scenario(Vendor vendor) {
  if (vendor == Vendor::cpu) {
    return {.vendor = vendor, .gpu_present = false};
  }
  const bool nvidia = vendor == Vendor::nvidia;
  Scenario scenario{.vendor = vendor,
                    .release = nvidia ? 13 : 7,
                    .kernel_driver = nvidia ? "580.95.05" : "6.14.14",
                    .cuda_driver_version = nvidia ? 13'000 : 0,
                    .devices = {default_device(vendor, 0)},
                    .speed_gflops = 4};
  scenario.user_driver = scenario.kernel_driver;
  derive_from_devices(scenario);
  return scenario;
}

Scenario parse_scenario(std::string_view text, std::string_view file) {
  const JsonField root = JsonField::parse(text, file);
  // First, so that a newer file is refused for its version and not for its new fields.
  const JsonField version = root.require("format_version");
  if (const int found = read_int(version, 1, INT32_MAX); found > format_version) {
    version.reject(fmt::format("{} is newer than this gpuvet reads (up to {}); upgrade gpuvet",
                               found, format_version));
  }
  root.allow_only({"format_version",    "description",          "vendor",
                   "release",           "kernel_driver",        "user_driver",
                   "stub_driver",       "cuda_driver_version",  "devices",
                   "nvml_order",        "kernel_architectures", "gpu_present",
                   "speed_gflops",      "speed_noise_percent",  "missing_symbols",
                   "missing_libraries", "broken_libraries",     "faults",
                   "liberties",         "amd_smi_soname",       "unlisted_gpus"});

  Scenario scenario = healthy_scenario(root.require("vendor").choice<Vendor>("vendor"));
  if (const auto description = root.find("description")) {
    scenario.description = description->text(1000);
  }
  if (scenario.vendor == Vendor::cpu) {
    refuse_gpu_fields(root);
  }
  read_software(root, scenario);
  read_hardware(root, scenario);
  derive_from_devices(scenario);
  read_device_lists(root, scenario);
  for (const JsonField& entry : entries_of(root, "faults")) {
    scenario.faults.push_back(read_fault(entry, scenario.devices.size()));
  }
  for (const JsonField& entry : entries_of(root, "liberties")) {
    scenario.liberties.push_back(entry.choice<Liberty>("liberty"));
  }
  return scenario;
}

}  // namespace gpuvet::sim
