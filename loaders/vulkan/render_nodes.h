#pragma once

#include <initializer_list>
#include <string_view>

#include "loaders/api/load_context.h"

namespace gpuvet::vulkan {

/// True if this user can open a render node, /dev/dri/renderD*, of a GPU from one of these PCI
/// vendors. A server's display controller and a virtual machine's have other vendors, or no node.
bool has_render_node(const LoadContext& context, std::initializer_list<std::string_view> vendors);

}  // namespace gpuvet::vulkan
