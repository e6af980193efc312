#pragma once

// Where the builds and packages of ggml put their files.

#include <optional>
#include <string>
#include <vector>

#include "core/os/files.h"

namespace gpuvet::ggml {

/// Returns "cpu" for libggml-cpu-haswell.so and "base" for libggml-base.so.0. Returns an empty
/// string for a file that is not named as a part of ggml.
std::string part_in_name(const fs::path& file);

/// The folders where an install at `root` may keep its libraries, most likely first.
std::vector<fs::path> library_folders_under(const fs::path& root);

/// The folder with libggml-base, for the prefix or build folder `root`.
std::optional<fs::path> base_folder_under(const fs::path& root);

/// The folder with libggml-base, for a backend or a program in `folder`.
std::optional<fs::path> base_folder_around(const fs::path& folder);

/// The backends in one folder, each under the name that ggml would open.
std::vector<fs::path> backend_files_in(const fs::path& folder);

/// All the backends that belong to the libggml-base in `base_folder`.
std::vector<fs::path> backend_files_of(const fs::path& base_folder);

}  // namespace gpuvet::ggml
