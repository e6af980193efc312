#include "loaders/api/target.h"

#include <algorithm>

namespace gpuvet {

bool has_gpu_nodes(const Target& target, const LoadContext& context) {
  return target.device_nodes.has_gpu != nullptr && target.device_nodes.has_gpu(context);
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
