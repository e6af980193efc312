#pragma once

// Reading many results.

#include <functional>
#include <future>

#include "results/format/result_file.h"

namespace gpuvet {

/// Throws UsageError for anything else.
void require_folder(const fs::path& path);

/// Every .json file below the folder, but those that are hidden.
std::vector<fs::path> json_files_below(const fs::path& folder);

/// Hands `take` each file's result in turn, whose get() throws what read_result does. Only a few
/// files are read ahead, so that memory stays small.
void read_results_ahead(const std::vector<fs::path>& files, Result (*parse)(std::string_view),
                        const std::function<void(std::future<Result>&)>& take);

}  // namespace gpuvet
