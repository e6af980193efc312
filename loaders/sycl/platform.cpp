#include "loaders/api/platform_descriptor.h"
#include "loaders/vulkan/render_nodes.h"
#include "model/device/pci_vendor.h"

namespace gpuvet::sycl {

// Its only target is ggml's backend, which loaders/ggml describes.
PlatformDescriptor describe_platform() {
  return {.device_nodes = {.has_gpu = [](const LoadContext& context) {
            return vulkan::has_render_node(context, {pci_vendor::intel});
          }}};
}

}  // namespace gpuvet::sycl
