#include "loaders/vulkan/render_nodes.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/discovery/device_nodes.h"
#include "loaders/vulkan/manifests.h"
#include "model/device/pci_vendor.h"

namespace gpuvet::vulkan {
namespace {

fs::path device_folder_of(const fs::path& node, const LoadContext& context) {
  return context.on_machine("/sys/class/drm") / node.filename() / "device";
}

std::vector<fs::path> usable_render_nodes(const LoadContext& context,
                                          std::initializer_list<std::string_view> vendors) {
  std::vector<fs::path> nodes = list_folder(context.on_machine("/dev/dri"));
  std::erase_if(nodes, [&](const fs::path& node) {
    const std::string vendor =
        try_read_file(device_folder_of(node, context) / "vendor").value_or("");
    return !node.filename().string().starts_with("renderD") ||
           std::ranges::count(vendors, trim(vendor)) == 0 || !is_usable_node(node);
  });
  return nodes;
}

bool may_hide_gpus(const LoadContext& context) {
  return !context.drivers.pin(Platform::vulkan).empty() ||
         has_any_variable(context, {"GGML_VK_VISIBLE_DEVICES", driver_files_variable,
                                    old_driver_files_variable, select_variable, disable_variable,
                                    "MESA_VK_DEVICE_SELECT", "DRI_PRIME", "__VK_LAYER_NV_optimus"});
}

}  // namespace

bool has_render_node(const LoadContext& context, std::initializer_list<std::string_view> vendors) {
  return !usable_render_nodes(context, vendors).empty();
}

std::vector<std::string> unlisted_render_nodes(const LoadContext& context,
                                               const std::vector<DeviceInfo>& devices) {
  // A GPU whose driver gives no address could be behind any node.
  if (may_hide_gpus(context) || std::ranges::any_of(devices, [](const DeviceInfo& device) {
        return device.kind != DeviceKind::cpu && device.pci_address.empty();
      })) {
    return {};
  }
  std::vector<std::string> unlisted;
  for (const fs::path& node :
       usable_render_nodes(context, {pci_vendor::amd, pci_vendor::intel, pci_vendor::nvidia})) {
    const std::string address = resolved(device_folder_of(node, context)).filename();
    if (std::ranges::count(devices, address, &DeviceInfo::pci_address) == 0) {
      unlisted.push_back(fmt::format("{} (/dev/dri/{})", address, node.filename().string()));
    }
  }
  return unlisted;
}

}  // namespace gpuvet::vulkan
