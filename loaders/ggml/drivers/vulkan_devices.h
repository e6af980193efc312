#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loaders/api/load_context.h"
#include "model/device/stack.h"

namespace gpuvet::ggml {

inline constexpr const char* vulkan_devices_variable = "GGML_VK_VISIBLE_DEVICES";

/// True if the user has chosen to test a Vulkan device that is a CPU. GGML_VK_VISIBLE_DEVICES also
/// picks a GPU, whose number passes to llvmpipe when the GPU's driver breaks.
bool allows_cpu_device(const LoadContext& context, const std::vector<DeviceInfo>& physical);

/// The Vulkan loader that the pinned install brings. Empty if it has none.
fs::path bundled_vulkan_loader(const LoadContext& context);

/// Returns the position in `physical` of each device that ggml names, since ggml does not give it.
/// `visible` is the value of GGML_VK_VISIBLE_DEVICES. Throws LoadError if one cannot be found.
std::vector<std::size_t> match_vulkan_devices(const std::vector<std::string>& names,
                                              const std::vector<DeviceInfo>& physical,
                                              const std::optional<std::string>& visible);

}  // namespace gpuvet::ggml
