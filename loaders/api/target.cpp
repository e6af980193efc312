#include "loaders/api/target.h"

#include <algorithm>

#include "loaders/api/platform_descriptor.h"

namespace gpuvet {

const PlatformDescriptor& descriptor_of(Platform platform) {
  static const auto descriptors = [] {
#define GPUVET_DESCRIBE_PLATFORM(name, ...) name::describe_platform(),
    std::array all{GPUVET_PLATFORMS(GPUVET_DESCRIBE_PLATFORM)};
#undef GPUVET_DESCRIBE_PLATFORM
    for (const auto& [owner, name] : names_of(Platform{})) {
      PlatformDescriptor& descriptor = all.at(static_cast<std::size_t>(owner));
      std::ranges::for_each(descriptor.targets, [id = owner](Target& one) { one.platform = id; });
      std::ranges::for_each(descriptor.apis, [id = owner](VendorApi& one) { one.platform = id; });
    }
    return all;
  }();
  return descriptors.at(static_cast<std::size_t>(platform));
}

bool has_gpu_nodes(const Target& target, const LoadContext& context) {
  const auto has_gpu = descriptor_of(target.platform).device_nodes.has_gpu;
  return has_gpu != nullptr && has_gpu(context);
}

std::vector<DeviceStack> describe_device_stacks(const Target& target, const Backend& backend,
                                                const LoadContext& context) {
  Environment variables = context.environment;
  std::erase_if(variables, [&](const auto& variable) {
    return std::ranges::none_of(target.variable_prefixes, [&](const std::string& prefix) {
      return variable.first.starts_with(prefix);
    });
  });
  std::vector<DeviceStack> device_stacks = backend.device_stacks();
  for (DeviceStack& device_stack : device_stacks) {
    device_stack.stack.variables = variables;
    device_stack.stack.simulated = device_stack.stack.simulated || context.simulated();
  }
  return device_stacks;
}

}  // namespace gpuvet
