#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loaders/api/load_context.h"

namespace gpuvet {

/// Where a vendor installs its libraries, apart from the system's folders.
/// In a pattern, a part that ends in '*' matches any ending.
struct InstallRoots {
  std::vector<std::string> variables;  // Each names a root, as CUDA_HOME does.
  std::vector<std::string> patterns;   // Absolute roots.
  std::vector<std::string> folders;    // Absolute, and holding the libraries themselves.
  std::string wheel_folders;           // A pattern under Python's site-packages.
  std::string off_switch;  // Set but empty, this variable leaves only what the linker searches.
  bool in_python_prefix = false;  // Its wheel installs into the prefix's `lib`, as MKL's does.
};

/// Who chose a place. An earlier one wins.
enum class Source { pin, library_path, variable, active_environment, machine };

/// A folder or a file, and why it was looked at.
struct Place {
  fs::path path;
  std::string origin;
  Source source = Source::machine;
};

/// The folders to search for `stem`.so, best first. Some may not exist.
std::vector<Place> search_folders(const std::string& stem, const InstallRoots& roots,
                                  const LoadContext& context);

/// The first program of that name that can be run: on PATH, then under the roots.
std::optional<Place> find_program(const std::string& name, const InstallRoots& roots,
                                  const LoadContext& context);

/// The folders that may hold libraries under one that the user named: itself, those of a root, and
/// those of wheels.
std::vector<Place> folders_under(const Place& folder, const InstallRoots& roots);

/// The folders of the install that a library belongs to. A wheel's several folders are one install.
std::vector<Place> install_folders(const Place& library, const InstallRoots& roots);

}  // namespace gpuvet
