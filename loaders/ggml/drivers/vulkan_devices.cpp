#include "loaders/ggml/drivers/vulkan_devices.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/api/errors.h"
#include "loaders/api/platform_descriptor.h"
#include "loaders/ggml/drivers/driver.h"
#include "loaders/ggml/install/install.h"
#include "loaders/ggml/install/log.h"
#include "loaders/vulkan/drivers.h"

namespace gpuvet::ggml {
namespace {

/// The positions that ggml may take, in its order.
std::vector<std::size_t> candidate_positions(std::size_t count,
                                             const std::optional<std::string>& visible) {
  std::vector<std::size_t> positions(visible ? 0 : count);
  std::iota(positions.begin(), positions.end(), 0);
  for (const std::string& word : split(replace_all(visible.value_or(""), " ", ","), ',')) {
    if (const std::optional<std::int64_t> index = parse_integer(word);
        index >= 0 && index < static_cast<std::int64_t>(count)) {
      positions.push_back(*index);
    }
  }
  return positions;
}

/// What ggml logs of the shaders that it chose, such as "fp16: 1, matrix cores: KHR_coopmat".
std::string logged_shader_features(int index) {
  for (const std::string& line : logged_lines()) {
    if (const std::size_t start = line.find("| ");
        line.starts_with(fmt::format("ggml_vulkan: {} = ", index)) && start != std::string::npos) {
      return replace_all(line.substr(start + 2), " | ", ", ");
    }
  }
  return "";
}

class VulkanDriver final : public BackendDriver {
 public:
  explicit VulkanDriver(const LoadContext& context) : context_(context) {
    if (context.environment.contains(vulkan_devices_variable)) {
      visible_ = context.environment.at(vulkan_devices_variable);
    }
  }

  void start() override {
    drivers_ = vulkan::find_drivers(context_);
    std::ranges::transform(drivers_.devices, std::back_inserter(physical_),
                           &vulkan::PhysicalDevice::info);
    if (!visible_ && std::ranges::count(physical_, DeviceKind::cpu, &DeviceInfo::kind) ==
                         std::ssize(physical_)) {
      check_allowed(physical_.front());
      visible_ = "0";  // ggml takes a CPU only if it is named.
      set_variable(vulkan_devices_variable, *visible_);
    }
  }

  Diagnostic diagnose_no_device() const override {
    Diagnostic diagnostic{
        diagnostic_code::no_device, "ggml accepts none of Vulkan's devices",
        "update the Vulkan driver and loader: ggml needs Vulkan 1.2, with 16-bit storage"};
    if (context_.environment.contains(vulkan_devices_variable)) {
      diagnostic.cause += fmt::format(" ({}={})", vulkan_devices_variable, *visible_);
      diagnostic.fix = fmt::format("unset {}, or list only the numbers above in it; otherwise, {}",
                                   vulkan_devices_variable, diagnostic.fix);
    }
    for (const DeviceInfo& device : physical_) {
      diagnostic.details.push_back(
          fmt::format("device  {}: {}", device.index, describe_device({device})));
    }
    return diagnostic;
  }

  void describe(std::vector<DeviceStack>& device_stacks) override {
    std::vector<std::string> names;
    names.reserve(device_stacks.size());
    for (const auto& [device, stack] : device_stacks) {
      names.push_back(device.name);
    }
    const std::vector<std::size_t> positions = match_vulkan_devices(names, physical_, visible_);
    for (auto& [device, stack] : device_stacks) {
      vulkan::PhysicalDevice physical = drivers_.devices.at(positions.at(device.index));
      check_allowed(physical.info);  // Older releases fall back to a CPU by themselves.
      physical.info.index = device.index;
      device = physical.info;
      std::string& build = stack.libraries.front().build;
      build = comma_list({logged_shader_features(device.index), build});
      stack.libraries.push_back(physical.driver);
      stack.libraries.push_back(drivers_.loader);
    }
  }

 private:
  /// A machine whose GPU driver has broken must not pass on llvmpipe.
  void check_allowed(const DeviceInfo& device) const {
    if (device.kind == DeviceKind::cpu && !allows_cpu_device(context_, physical_)) {
      throw LoadError(
          {.code = diagnostic_code::no_device,
           .cause = fmt::format("Vulkan offers ggml no GPU, only the CPU device {}", device.name),
           .fix = fmt::format("install or repair the GPU's Vulkan driver; to test the CPU device, "
                              "pin its driver with {} FILE",
                              pin_flag(Platform::vulkan)),
           .attempts = drivers_.manifests});
    }
  }

  const LoadContext& context_;
  std::optional<std::string> visible_;
  vulkan::Drivers drivers_;
  std::vector<DeviceInfo> physical_;
};

}  // namespace

bool allows_cpu_device(const LoadContext& context, const std::vector<DeviceInfo>& physical) {
  const bool lists_gpu = std::ranges::any_of(
      physical, [](const DeviceInfo& device) { return device.kind != DeviceKind::cpu; });
  return !context.drivers.pin(Platform::vulkan).empty() ||
         (context.environment.contains(vulkan_devices_variable) &&
          (lists_gpu || !descriptor_of(Platform::vulkan).device_nodes.has_gpu(context)));
}

fs::path bundled_vulkan_loader(const LoadContext& context) {
  if (context.pin.empty()) {
    return {};
  }
  try {
    const Install install = find_install(context);
    for (const fs::path& folder :
         {install.files_of("vulkan").front().path.parent_path(), install.folder()}) {
      const fs::path loader = folder / vulkan::loader_spec().soname;
      if (std::error_code ignored; fs::exists(loader, ignored)) {
        return loader;
      }
    }
  } catch (const LoadError&) {  // The target's own probe reports this.
    return {};
  }
  return {};
}

std::vector<std::size_t> match_vulkan_devices(const std::vector<std::string>& names,
                                              const std::vector<DeviceInfo>& physical,
                                              const std::optional<std::string>& visible) {
  std::vector<std::size_t> candidates = candidate_positions(physical.size(), visible);
  std::vector<std::size_t> positions;
  for (const std::string& name : names) {
    const auto found = std::ranges::find_if(candidates, [&](std::size_t position) {
      return trim(physical[position].name) == trim(name);
    });
    if (found == candidates.end()) {
      throw LoadError({diagnostic_code::init_failed,
                       fmt::format("ggml has the device {}, which Vulkan does not list", name),
                       "run again when no update or reset is in progress"});
    }
    positions.push_back(*found);
    candidates.erase(found);
    // Left to itself, ggml takes a GPU once, however many drivers or manifests list it.
    if (const std::string& uuid = physical[positions.back()].uuid; !visible && !uuid.empty()) {
      std::erase_if(candidates, [&](std::size_t other) { return physical[other].uuid == uuid; });
    }
  }
  return positions;
}

std::unique_ptr<BackendDriver> make_vulkan_driver(const LoadContext& context) {
  return std::make_unique<VulkanDriver>(context);
}

}  // namespace gpuvet::ggml
