#pragma once

// What the kernel shows of a vendor's GPUs, whether or not the user-mode driver works.

#include <string>
#include <vector>

#include "loaders/api/load_context.h"

namespace gpuvet {

/// Both are null for a platform with no device nodes of its own.
struct DeviceNodes {
  /// Whether the machine has a GPU that makes the platform required.
  bool (*has_gpu)(const LoadContext& context) = nullptr;
  /// Describes each GPU that this process may use, and that the driver has left off its list. Empty
  /// where anything could have hidden one on purpose.
  std::vector<std::string> (*find_unlisted)(const LoadContext& context,
                                            const std::vector<DeviceStack>& listed) = nullptr;
};

/// Whether the node opens, or fails only because its GPU does not answer. A node that a cgroup or
/// its mode denies does not, and nor does one with no GPU behind it.
bool is_usable_node(const fs::path& node);

/// Whether any of the variables is set, even to nothing.
bool has_any_variable(const LoadContext& context, std::initializer_list<const char*> variables);

/// The `device-not-listed` problem for what find_unlisted gave.
Diagnostic describe_unlisted(const std::vector<std::string>& unlisted,
                             const std::vector<DeviceStack>& listed);

}  // namespace gpuvet
