#include "core/lists.h"
#include "loaders/api/platform_descriptor.h"
#include "loaders/vulkan/drivers.h"
#include "loaders/vulkan/render_nodes.h"
#include "model/device/pci_vendor.h"

namespace gpuvet::vulkan {
namespace {

/// A file name in the folder where the pinned install of ggml keeps a loader of its own. Empty if
/// it has none.
fs::path beside_own_loader(const fs::path& pin) {
  if (pin.empty()) {
    return {};
  }
  for (const fs::path& folder :
       {pin, pin.parent_path(), pin / "lib", pin / "vulkan", pin / "lib/ollama/vulkan"}) {
    std::error_code ignored;
    const bool is_in_install = folder != pin.parent_path() || fs::is_regular_file(pin, ignored);
    if (is_in_install && fs::exists(folder / loader_spec().soname, ignored)) {
      return folder / "ggml";
    }
  }
  return {};
}

/// Most machines without Vulkan do not want it, so the list of searched folders is left out.
Bound<VulkanApi> load_loader_briefly(const LoadContext& context) {
  try {
    return load_loader(context, beside_own_loader(context.pin));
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
                     .kind = std::string(name_of(device.info.kind))};
  });
}

/// A container with NVIDIA's GPUs often has no render node, and NVIDIA's driver needs none.
bool has_vulkan_gpu(const LoadContext& context) {
  return has_render_node(context, {pci_vendor::amd, pci_vendor::intel, pci_vendor::nvidia}) ||
         descriptor_of(Platform::cuda).device_nodes.has_gpu(context);
}

}  // namespace

// Its only target is ggml's backend, which loaders/ggml describes.
PlatformDescriptor describe_platform() {
  return {.apis = {{"vulkan", loader_spec(), examine_vulkan}},
          .device_nodes = {.has_gpu = has_vulkan_gpu}};
}

}  // namespace gpuvet::vulkan
