#pragma once

// Vulkan's loader and drivers, and `--vulkan-driver`. The functions that take a context set
// variables of this process. Precondition: there is no other thread yet.

#include <optional>
#include <vector>

#include "loaders/discovery/library.h"
#include "loaders/vulkan/instance.h"

namespace gpuvet::vulkan {

LibrarySpec loader_spec();

/// Makes the pinned driver the only one of every later VkInstance in this process, whatever the
/// loader's variables were. Does nothing if there is no pin. Throws LoadError (`pin-failed`).
void apply_pin(const LoadContext& context);

/// Loads the Vulkan loader, but no driver. It prefers a loader that is already mapped, and then one
/// in the folder of the library `beside`. Throws LoadError.
Bound<VulkanApi> load_loader(const LoadContext& context, const fs::path& beside = {});

struct Drivers {
  LibraryInfo loader;
  std::vector<PhysicalDevice> devices;  // In the loader's order, CPUs included. Never empty.
  std::vector<Attempt> manifests;       // Each manifest, with its devices or why it has none.
};

/// Applies and proves the pin, and lists the devices. Call it before ggml starts its backend.
/// Throws LoadError: `pin-failed` if a pinned driver gives no device, or else `no-device`.
Drivers find_drivers(const Bound<VulkanApi>& loader, const LoadContext& context);

inline Drivers find_drivers(const LoadContext& context) {
  return find_drivers(load_loader(context), context);
}

}  // namespace gpuvet::vulkan
