#pragma once

#include <algorithm>

#include "core/os/environment.h"
#include "core/os/files.h"
#include "core/text/text.h"

namespace gpuvet::sim {

inline bool has_gpu_nodes(const fs::path& device_folder) {
  return std::ranges::any_of(list_folder(device_folder), [](const fs::path& node) {
    const std::string name = node.filename();
    return name == "kfd" || name == "dxg" ||
           (name.starts_with("nvidia") && parse_integer(name.substr(6)));
  });
}

/// On a host with real GPUs, these variables select among them and would hide the simulated ones.
inline void unset_real_visibility(Environment& environment, const fs::path& device_folder) {
  if (has_gpu_nodes(device_folder)) {
    environment.erase("CUDA_VISIBLE_DEVICES");
    environment.erase("HIP_VISIBLE_DEVICES");
    environment.erase("ROCR_VISIBLE_DEVICES");
  }
}

}  // namespace gpuvet::sim
