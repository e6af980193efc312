#pragma once

// Asks one driver for its devices. Vulkan does not say which driver file a device came from, nor
// why a driver gave none, so each driver gets a VkInstance of its own.

#include <optional>
#include <vector>

#include "loaders/discovery/library_search.h"
#include "loaders/vulkan/instance.h"

namespace gpuvet::vulkan {

struct SingleDriver {
  Location manifest;
  std::vector<PhysicalDevice> devices;  // Each driver has its path and origin.
  std::optional<Diagnostic> trouble;    // Set if there is no device.
};

/// Leaves the process's variables as they were. Precondition: there is no other thread.
SingleDriver try_driver(const VulkanApi& api, const Location& manifest, const LoadContext& context);

}  // namespace gpuvet::vulkan
