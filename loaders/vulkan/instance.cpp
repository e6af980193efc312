#include "loaders/vulkan/instance.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/common/device_facts.h"

namespace gpuvet::vulkan {
namespace {

std::string string_of(const Text& text) {
  return {text.begin(), std::ranges::find(text, '\0')};
}

/// Runs a query that gives a count first and the list second.
template <class Item>
std::vector<Item> enumerate(const VulkanApi& api, const auto& query, auto... arguments) {
  Count count = 0;
  checked(api, query, arguments..., &count, nullptr);
  std::vector<Item> items(count);
  if (count > 0) {
    checked(api, query, arguments..., &count, items.data());
  }
  items.resize(count);
  return items;
}

DeviceKind kind_of(int type) {
  return type == VulkanApi::type_cpu     ? DeviceKind::cpu
         : type == VulkanApi::type_other ? DeviceKind::accelerator
                                         : DeviceKind::gpu;
}

PhysicalDevice describe_physical_device(const VulkanApi& api, void* handle, int index) {
  const auto extensions = enumerate<Extension>(api, api.device_extensions, handle, nullptr);
  const auto has_extension = [&](const char* name) {
    return std::ranges::any_of(extensions,
                               [&](const Extension& one) { return string_of(one.name) == name; });
  };
  IdProperties id{VulkanApi::id_tag};
  Properties properties{VulkanApi::properties_tag, &id};
  api.device_properties(handle, &properties);

  // A chain may hold only the structures that the device supports.
  DriverProperties driver{VulkanApi::driver_tag};
  PciProperties pci{VulkanApi::pci_tag};
  if (properties.api_version >= VulkanApi::version_1_2 ||
      has_extension("VK_KHR_driver_properties")) {
    driver.next = std::exchange(properties.next, &driver);
  }
  const bool has_address = has_extension("VK_EXT_pci_bus_info");
  if (has_address) {
    pci.next = std::exchange(properties.next, &pci);
  }
  api.device_properties(handle, &properties);

  DeviceInfo info{.index = index,
                  .kind = kind_of(properties.type),
                  .name = string_of(properties.name),
                  .integrated = properties.type == VulkanApi::type_integrated_gpu};
  if (info.kind != DeviceKind::cpu && id.device_uuid != Uuid{}) {
    info.uuid = format_uuid(id.device_uuid);
  }
  if (has_address) {
    info.pci_address =
        fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci.domain, pci.bus, pci.device, pci.function);
  }
  return {info, describe_driver(string_of(driver.name), string_of(driver.info),
                                properties.driver_version)};
}

}  // namespace

Instance::Instance(const VulkanApi& api) : api_(api) {
  // The loader's order of devices depends on the version, so this asks for the one that ggml does.
  const ApplicationInfo application{.tag = VulkanApi::application_tag,
                                    .name = "gpuvet",
                                    .api_version = query(api, api.instance_version)};
  const InstanceCreateInfo settings{.tag = VulkanApi::instance_tag, .application = &application};
  checked(api, api.create_instance, &settings, nullptr, &handle_);
}

Instance::~Instance() {
  api_.destroy_instance(handle_, nullptr);
}

std::vector<PhysicalDevice> Instance::devices() const {
  std::vector<void*> handles;
  try {
    handles = enumerate<void*>(api_, api_.physical_devices, handle_);
  } catch (const VendorError& error) {
    if (error.status() != VulkanApi::initialization_failed) {  // The loader's way to say "none".
      throw;
    }
  }
  std::vector<PhysicalDevice> found;
  found.reserve(handles.size());
  for (void* handle : handles) {
    found.push_back(describe_physical_device(api_, handle, static_cast<int>(found.size())));
  }
  return found;
}

LibraryInfo describe_driver(std::string_view name, std::string_view info, Count packed_version) {
  LibraryInfo driver{.name = name.empty() ? "Vulkan driver" : std::string(name)};
  const std::vector<std::string> words = split(info, ' ');
  const auto version = std::ranges::find_if(words, [](const std::string& word) {
    return word.find('.') != std::string::npos &&
           std::isdigit(static_cast<unsigned char>(word.front())) != 0;
  });
  if (version == words.end()) {
    driver.version = fmt::format("{}.{}.{}", packed_version >> 22, (packed_version >> 12) & 0x3ff,
                                 packed_version & 0xfff);
    driver.build = info;
    return driver;
  }
  driver.version = *version;
  driver.build = join({version + 1, words.end()}, " ");
  std::erase_if(driver.build, [](char letter) { return letter == '(' || letter == ')'; });
  if (words.front() == "Mesa" && driver.name.find("Mesa") == std::string::npos) {
    driver.name.insert(0, "Mesa ");
  }
  return driver;
}

}  // namespace gpuvet::vulkan
