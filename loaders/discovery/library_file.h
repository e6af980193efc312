#pragma once

// What can be told of a library without opening it, which for a damaged file can be fatal.

#include <optional>
#include <string>

#include "core/os/files.h"
#include "model/device/stack.h"

namespace gpuvet {

/// Nothing if it is a whole shared library for this machine.
std::optional<Diagnostic> find_flaw(const fs::path& file);

/// The name by which the file asks for `stem`.so, such as "libamdhip64.so.6"; empty if it does not.
std::string needed_name(const fs::path& file, const std::string& stem);

/// What follows ".so." in a file's name, such as "580.95.05"; empty if nothing does.
std::string version_in_name(const fs::path& file);

/// The first number of that.
std::optional<std::int64_t> major_in_name(const fs::path& file);

}  // namespace gpuvet
