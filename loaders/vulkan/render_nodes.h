#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "loaders/api/load_context.h"

namespace gpuvet::vulkan {

/// True if this user can open a render node, /dev/dri/renderD*, of a GPU from one of these PCI
/// vendors. A server's display controller and a virtual machine's have other vendors, or no node.
bool has_render_node(const LoadContext& context, std::initializer_list<std::string_view> vendors);

/// Describes each such node of an AMD, Intel or NVIDIA GPU whose PCI address none of Vulkan's
/// `devices` has. Finds none if a pin or a variable could have hidden it on purpose.
std::vector<std::string> unlisted_render_nodes(const LoadContext& context,
                                               const std::vector<DeviceInfo>& devices);

}  // namespace gpuvet::vulkan
