#pragma once

// What the kernel shows of a vendor's GPUs, whether or not the user-mode driver works.

#include <string>
#include <vector>

#include "loaders/api/load_context.h"

namespace gpuvet {

/// Both functions are null for a platform with no device nodes of its own.
struct DeviceNodes {
  /// True if the machine has a GPU that makes the platform required.
  bool (*has_gpu)(const LoadContext& context) = nullptr;
  /// Describes each accessible GPU that the driver does not list. Returns none if a setting could
  /// have hidden one on purpose.
  std::vector<std::string> (*find_unlisted)(const LoadContext& context,
                                            const std::vector<DeviceStack>& listed) = nullptr;
};

/// True if the node opens, or fails only because its GPU does not respond. False if a cgroup or the
/// file mode denies access, or if it has no GPU.
bool is_usable_node(const fs::path& node);

/// True if any of the variables is set, even to an empty value.
bool has_any_variable(const LoadContext& context, std::initializer_list<const char*> variables);

/// Builds the `device-not-listed` diagnostic from the result of find_unlisted.
Diagnostic describe_unlisted(const std::vector<std::string>& unlisted,
                             const std::vector<DeviceStack>& listed);

}  // namespace gpuvet
