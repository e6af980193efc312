#pragma once

// Reads rocminfo and hipInfo, for a HIP that does not report its devices' architectures.

#include <string>
#include <vector>

#include "loaders/api/load_context.h"
#include "model/device/api_report.h"

namespace gpuvet::rocm {

struct Agent {
  std::string name;
  std::string uuid;
  std::string architecture;  // Includes feature suffixes, such as ":xnack-".

  bool operator==(const Agent&) const = default;
};

/// Parses the GPUs in the output of either program.
std::vector<Agent> parse_agents(std::string_view output);

/// Finds the device's architecture by UUID, then by name, then by there being only one. The
/// programs' device order differs from HIP's. Returns empty if the match is ambiguous.
std::string match_architecture(const std::vector<Agent>& agents, const ApiDevice& device);

/// Runs rocminfo and then hipInfo. Returns empty if neither identifies the device.
std::string query_architecture(const ApiDevice& device, const LoadContext& context);

}  // namespace gpuvet::rocm
