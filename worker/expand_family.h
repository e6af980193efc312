#pragma once

// What a family stands for with no supervisor: in a worker that runs alone, and under CTest.

#include <vector>

#include "model/config/run_config.h"

namespace gpuvet {

struct ExpandedMember {
  std::string name;
  /// For a backend that gpuvet cannot test, this is the family pinned to that backend's file, which
  /// says so when it is loaded.
  TargetSpec target;
  bool is_required = false;  // If false, the machine may lack its hardware.
};

/// Returns the backend of each of `demanded`, even if the install lacks it, and then the others in
/// llama.cpp's order. If the install cannot be read, returns the family, which says why when it is
/// loaded. Never empty.
std::vector<ExpandedMember> expand_family(const TargetSpec& family,
                                          const std::vector<Platform>& demanded,
                                          const DriverSettings& drivers);

/// The platforms that --require or a pinned driver asks for.
std::vector<Platform> demanded_platforms(const RunConfig& config);

}  // namespace gpuvet
