#pragma once

// What rocminfo and hipInfo say, for a HIP that does not name its devices' architectures.

#include <string>
#include <vector>

#include "loaders/api/load_context.h"
#include "model/device/api_report.h"

namespace gpuvet::rocm {

struct Agent {
  std::string name;
  std::string uuid;
  std::string architecture;  // With its features.

  bool operator==(const Agent&) const = default;
};

/// The GPUs in either program's output.
std::vector<Agent> parse_agents(std::string_view output);

/// The programs number the GPUs in their own ways, so this goes by UUID, then by name, and then by
/// there being one architecture only. Empty if that leaves a doubt.
std::string architecture_among(const std::vector<Agent>& agents, const ApiDevice& device);

/// Asks the programs. Empty if neither can tell.
std::string ask_for_architecture(const ApiDevice& device, const LoadContext& context);

}  // namespace gpuvet::rocm
