#pragma once

#include <string_view>
#include <vector>

#include "core/immovable.h"
#include "loaders/vulkan/vulkan_api.h"

namespace gpuvet::vulkan {

struct PhysicalDevice {
  /// Its index is the loader's, which GGML_VK_VISIBLE_DEVICES takes. Its memory is left at 0. A CPU
  /// has no UUID, because lavapipe makes one from its own version.
  DeviceInfo info;
  LibraryInfo driver;  // Such as "Mesa radv" 26.2.3.

  bool operator==(const PhysicalDevice&) const = default;
};

/// A VkInstance, which has the drivers that the loader's variables selected when it was created.
class Instance : Immovable {
 public:
  /// The table must outlive this. Throws VendorError, also if there is no usable driver.
  explicit Instance(const VulkanApi& api);
  ~Instance();

  /// Vulkan does not say which file a driver is, so each driver's path is empty. Throws
  /// VendorError.
  std::vector<PhysicalDevice> devices() const;

 private:
  const VulkanApi& api_;
  void* handle_ = nullptr;
};

/// Takes the version from `info`, such as "Mesa 26.2.3 (LLVM 23.1.0)", if it has one. The packed
/// number is the last resort: each vendor packs it in its own way, and older lavapipes leave it
/// at 1.
LibraryInfo describe_driver(std::string_view name, std::string_view info, Count packed_version);

}  // namespace gpuvet::vulkan
