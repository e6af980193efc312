#include "loaders/vulkan/render_nodes.h"

#include <algorithm>

#include "core/text/text.h"
#include "loaders/discovery/device_nodes.h"

namespace gpuvet::vulkan {

bool has_render_node(const LoadContext& context, std::initializer_list<std::string_view> vendors) {
  return std::ranges::any_of(
      list_folder(context.on_machine("/dev/dri")), [&](const fs::path& node) {
        const std::string vendor =
            try_read_file(context.on_machine("/sys/class/drm") / node.filename() / "device/vendor")
                .value_or("");
        return node.filename().string().starts_with("renderD") &&
               std::ranges::count(vendors, trim(vendor)) > 0 && is_usable_node(node);
      });
}

}  // namespace gpuvet::vulkan
