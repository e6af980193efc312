#include <algorithm>

#include "core/lists.h"
#include "loaders/api/platform_descriptor.h"
#include "loaders/vulkan/drivers.h"
#include "loaders/vulkan/render_nodes.h"
#include "model/device/pci_vendor.h"

namespace gpuvet::vulkan {
namespace {

/// The context's pin, if any, is a loader that an install of ggml brings.
/// Most machines without Vulkan do not want it, so the list of searched folders is left out.
Bound<VulkanApi> load_loader_briefly(const LoadContext& context) {
  try {
    return load_loader(context, context.pin);
  } catch (const LoadError& error) {
    Diagnostic diagnostic = error.diagnostic();
    if (diagnostic.code == diagnostic_code::not_found) {
      diagnostic.details.clear();
    }
    throw LoadError(diagnostic);
  }
}

void examine_vulkan(const LoadContext& context, ApiReportBuilder& report_builder) {
  apply_pin(context);
  Bound<VulkanApi> loader = load_loader_briefly(context);
  report_builder.found(loader);
  const Drivers drivers = find_drivers(loader, context);
  append_all(loader.info.attempts, drivers.manifests);
  report_builder.found(loader);
  report_builder.found_devices(static_cast<int>(drivers.devices.size()), [&](int index) {
    const PhysicalDevice& device = drivers.devices[index];
    return ApiDevice{.index = index,
                     .name = device.info.name,
                     .uuid = device.info.uuid,
                     .pci_address = device.info.pci_address,
                     .driver = describe_versions({.libraries = {device.driver}}),
                     .kind = device.info.kind};
  });
}

/// A container with NVIDIA's GPUs often has no render node, and NVIDIA's driver needs none.
bool has_vulkan_gpu(const LoadContext& context) {
  return has_render_node(context, {pci_vendor::amd, pci_vendor::intel, pci_vendor::nvidia}) ||
         descriptor_of(Platform::cuda).device_nodes.has_gpu(context);
}

UnlistedGpus find_unlisted_vulkan_gpus(const LoadContext& context,
                                       const std::vector<DeviceStack>& listed) {
  std::vector<DeviceInfo> devices;
  std::ranges::transform(listed, std::back_inserter(devices), &DeviceStack::device);
  if (unlisted_render_nodes(context, devices).empty()) {
    return {};
  }
  // ggml may have left out a device that Vulkan has.
  try {
    const Bound<VulkanApi> loader = load_loader(context.without_pin());
    std::ranges::transform(Instance(loader.api).devices(), std::back_inserter(devices),
                           &PhysicalDevice::info);
  } catch (const VendorError&) {
    return {};
  }
  const std::vector<std::string> unlisted = unlisted_render_nodes(context, devices);
  return unlisted.empty() ? UnlistedGpus{} : describe_unlisted(Platform::vulkan, unlisted, listed);
}

}  // namespace

// Its only target is ggml's backend, which loaders/ggml describes.
PlatformDescriptor describe_platform() {
  return {.apis = {{"vulkan", loader_spec(), examine_vulkan}},
          .device_nodes = {.has_gpu = has_vulkan_gpu, .find_unlisted = find_unlisted_vulkan_gpus}};
}

}  // namespace gpuvet::vulkan
