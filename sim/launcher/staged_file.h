#pragma once

#include <cstdio>
#include <string_view>

#include "core/os/descriptor.h"
#include "core/os/files.h"

namespace gpuvet::sim {

/// Avoids write_file_atomically, because waiting for the disk would dominate a short run.
inline void write_staged_file(const fs::path& path, std::string_view contents) {
  fs::create_directories(path.parent_path());
  std::FILE* const file = std::fopen(path.c_str(), "wbe");
  const bool written =
      file != nullptr && std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  if (file == nullptr || std::fclose(file) != 0 || !written) {
    throw_errno(("cannot write " + path.string()).c_str());
  }
}

}  // namespace gpuvet::sim
