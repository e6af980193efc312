#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/os/files.h"

namespace gpuvet::fleet {

/// Node names, parted by lines, commas, semicolons or spaces. Throws UsageError.
std::set<std::string> read_roster(const fs::path& path);

/// Those that did not report. Case does not count, nor a domain that only one side gives.
std::vector<std::string> missing_nodes(const std::set<std::string>& roster,
                                       const std::set<std::string>& reporting);

}  // namespace gpuvet::fleet
