#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/device/stack.h"

namespace gpuvet::ggml {

inline constexpr const char* vulkan_devices_variable = "GGML_VK_VISIBLE_DEVICES";

/// Returns the position in `physical` of each device that ggml names, since ggml does not give it.
/// `visible` is the value of GGML_VK_VISIBLE_DEVICES. Throws LoadError if one cannot be found.
std::vector<std::size_t> match_vulkan_devices(const std::vector<std::string>& names,
                                              const std::vector<DeviceInfo>& physical,
                                              const std::optional<std::string>& visible);

}  // namespace gpuvet::ggml
