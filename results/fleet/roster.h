#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/os/files.h"

namespace gpuvet::fleet {

/// Reads node names separated by newlines, commas, semicolons or spaces. Throws UsageError.
std::set<std::string> read_roster(const fs::path& path);

/// The nodes of `roster` that did not report. Case is ignored, as is a domain on only one side.
std::vector<std::string> missing_nodes(const std::set<std::string>& roster,
                                       const std::set<std::string>& reporting);

}  // namespace gpuvet::fleet
