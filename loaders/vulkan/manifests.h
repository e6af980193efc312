#pragma once

// A Vulkan driver is registered by a manifest: a JSON file that names its library.

#include <vector>

#include "loaders/discovery/library_search.h"

namespace gpuvet::vulkan {

inline constexpr const char* driver_files_variable = "VK_DRIVER_FILES";
inline constexpr const char* old_driver_files_variable = "VK_ICD_FILENAMES";
inline constexpr const char* added_files_variable = "VK_ADD_DRIVER_FILES";
inline constexpr const char* select_variable = "VK_LOADER_DRIVERS_SELECT";
inline constexpr const char* disable_variable = "VK_LOADER_DRIVERS_DISABLE";

/// The manifests that the Vulkan loader in the file `loader` reads in this environment. A file that
/// a variable names is listed even if it is missing.
std::vector<Location> find_manifests(const fs::path& loader, const LoadContext& context);

/// The library that a manifest names, as the loader passes it to dlopen(). It may be a bare file
/// name. Throws UsageError if the file is not a driver's manifest.
fs::path library_of_manifest(const fs::path& manifest);

}  // namespace gpuvet::vulkan
