#pragma once

#include <string>

#include "core/os/files.h"
#include "sim/launcher/command_line.h"

namespace gpuvet::sim {

/// The GPU libraries and functions that the dynamic linker resolved in all of a program's
/// processes. Each list is in order of first appearance.
struct LinkerLog {
  bool is_empty = true;    // True if no process loaded the audit hook.
  Strings libraries;       // The simulated libraries that were loaded, such as "libcuda".
  Strings symbols;         // The vendor functions that were looked up.
  Strings searched_files;  // Names such as "libcudart.so.12", whether found or not.
  Strings real_files;      // The paths of real GPU libraries that were loaded.
};

LinkerLog read_linker_log(const fs::path& folder);

}  // namespace gpuvet::sim
