#pragma once

#include <string_view>
#include <vector>

#include "core/os/files.h"

namespace gpuvet {

struct MappedFile {
  fs::path path;
  bool deleted = false;  // Or replaced, as a driver upgrade does.

  bool operator==(const MappedFile&) const = default;
};

/// Each file in the text of /proc/PID/maps, once. Lines that name no file are passed over.
std::vector<MappedFile> parse_maps(std::string_view text);

/// This process's. Empty if /proc is not mounted.
std::vector<MappedFile> mapped_files();

}  // namespace gpuvet
