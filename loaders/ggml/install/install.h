#pragma once

// Finds an install of ggml and its backends, without loading anything.

#include <string>
#include <vector>

#include "loaders/discovery/library_copies.h"

namespace gpuvet::ggml {

LibrarySpec base_spec();

struct BackendFile : Location {
  std::string backend;  // Such as "cpu" for libggml-cpu-haswell.so.
};

struct Install {
  std::vector<LibraryCopy> bases;  // The copies of libggml-base. The first is this install's.
  std::vector<BackendFile> backends;

  fs::path folder() const { return bases.front().path.parent_path(); }

  /// The builds of one backend, such as its CPU variants. Never empty: throws LoadError instead.
  std::vector<LibraryCopy> files_of(const std::string& backend) const;
};

/// Returns the pinned install, or else the first that the search finds. A pin of one backend's file
/// or subfolder leaves out the install's other backends. Throws LoadError.
Install find_install(const LoadContext& context);

}  // namespace gpuvet::ggml
