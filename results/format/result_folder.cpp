#include "results/format/result_folder.h"

#include <deque>

#include "core/lists.h"
#include "core/os/host.h"
#include "core/text/text.h"

namespace gpuvet {

void require_folder(const fs::path& path) {
  if (std::error_code ignored; !fs::is_directory(path, ignored)) {
    throw UsageError(path.string() + " is not a folder");
  }
}

std::vector<fs::path> json_files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::path& entry : list_folder(folder)) {
    std::error_code ignored;
    if (entry.filename().string().starts_with('.')) {
      continue;
    }
    if (fs::is_directory(fs::symlink_status(entry, ignored))) {
      append_all(files, json_files_below(entry));
    } else if (to_lower(entry.extension().string()) == ".json") {
      files.push_back(entry);
    }
  }
  return files;
}

void read_results_ahead(const std::vector<fs::path>& files, ResultDetail detail,
                        const std::function<void(std::future<Result>&)>& on_result) {
  const auto max_ahead = static_cast<std::size_t>(std::min(2 * usable_cpu_count(), 4));
  std::deque<std::future<Result>> ahead;
  for (auto file = files.begin(); file != files.end() || !ahead.empty(); ahead.pop_front()) {
    for (; file != files.end() && ahead.size() < max_ahead; ++file) {
      ahead.push_back(std::async(std::launch::async, read_result, *file, detail));
    }
    on_result(ahead.front());
  }
}

}  // namespace gpuvet
