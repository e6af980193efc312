#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sim/image/module_image.h"

namespace gpuvet::sim {

/// Returns 90 for "sm_90" and "sm_90a", or 0 if the name is not of that form.
int sm_number(std::string_view architecture);

/// Returns a code object's e_flags for a name such as "gfx942:xnack-", or nullopt if it is unknown.
std::optional<std::uint32_t> amdgpu_flags(std::string_view architecture);
std::string amdgpu_architecture(std::uint32_t flags);

/// True if a device of that architecture can run the image.
bool runs_on(const ModuleImage& image, std::string_view device);

/// Returns the newest PTX version that a CUDA version supports: 88, meaning 8.8, for 12090.
int newest_ptx_version(int cuda_version);

}  // namespace gpuvet::sim
