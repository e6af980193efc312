#pragma once

// Finds and reads the results in a folder.

#include <functional>
#include <future>

#include "results/format/result_file.h"

namespace gpuvet {

/// Throws UsageError if `path` is not a folder.
void require_folder(const fs::path& path);

/// Lists the .json files in a folder and its subfolders, skipping hidden files and folders.
std::vector<fs::path> json_files_below(const fs::path& folder);

/// Reads the files in parallel and calls `on_result` for each, in order. The future's get() throws
/// what read_result() does. Only a few files are read ahead, to limit memory use.
void read_results_ahead(const std::vector<fs::path>& files, ResultDetail detail,
                        const std::function<void(std::future<Result>&)>& on_result);

}  // namespace gpuvet
