#pragma once

#include <string>

#include "core/os/files.h"
#include "sim/launcher/words.h"

namespace gpuvet::sim {

/// What the dynamic linker did about GPU libraries, in all of a program's processes. Each list is
/// in order of first appearance.
struct LinkerLog {
  bool is_empty = true;  // No process had a dynamic linker that would tell.
  Words libraries;       // The simulated ones that were loaded, such as "libcuda".
  Words symbols;         // Their functions that were looked up.
  Words sought_files;    // Such as "libcudart.so.12", found or not.
  Words real_files;      // The paths of those that were loaded from outside the simulation.
};

LinkerLog read_linker_log(const fs::path& stage);

}  // namespace gpuvet::sim
