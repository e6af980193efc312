#include "loaders/target.h"

#include <algorithm>

namespace gpuvet {

bool has_gpu_nodes(const Target& target, const LoadContext& context) {
  return target.device_nodes.has_gpu != nullptr && target.device_nodes.has_gpu(context);
}

std::vector<Rig> describe_rigs(const Target& target, const Backend& backend,
                               const LoadContext& context) {
  Environment variables = context.environment;
  std::erase_if(variables, [&](const auto& variable) {
    return std::ranges::none_of(target.variable_prefixes, [&](const std::string& prefix) {
      return variable.first.starts_with(prefix);
    });
  });
  std::vector<Rig> rigs = backend.rigs();
  for (Rig& rig : rigs) {
    rig.stack.variables = variables;
    rig.stack.simulated = rig.stack.simulated || context.simulated();
  }
  return rigs;
}

}  // namespace gpuvet
