#pragma once

#include <string>
#include <vector>

#include "loaders/api/platform_descriptor.h"

namespace gpuvet {

/// Each platform's library targets and tile-* target, in registry order; then the custom targets.
const std::vector<Target>& all_targets();
std::vector<std::string> target_names();

/// Precondition: the name is one of target_names().
const Target& target_named(const std::string& name);

const std::vector<VendorApi>& all_apis();

/// Throws UsageError.
const VendorApi& api_named(const std::string& name);

/// The driver libraries that `--PLATFORM-lib` can pin.
std::vector<LibrarySpec> driver_specs();

}  // namespace gpuvet
