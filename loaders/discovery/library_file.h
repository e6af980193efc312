#pragma once

// Inspects a library file without loading it, since loading a damaged file can crash.

#include <optional>
#include <string>

#include "core/os/files.h"
#include "model/device/stack.h"

namespace gpuvet {

/// Returns nullopt if the file is an intact shared library for this machine.
std::optional<Diagnostic> check_library_file(const fs::path& file);

/// Returns the file's DT_NEEDED entry for `stem`, such as "libamdhip64.so.6"; empty if it has none.
std::string needed_name(const fs::path& file, const std::string& stem);

/// Returns what precedes ".so" in a file's name, such as "libcuda".
std::string stem_in_name(const fs::path& file);

/// Returns what follows ".so." in a file's name, such as "580.95.05"; empty if nothing does.
std::string version_in_name(const fs::path& file);

/// Returns the first number of version_in_name().
std::optional<std::int64_t> major_in_name(const fs::path& file);

}  // namespace gpuvet
