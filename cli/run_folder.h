#pragma once

#include <array>

#include "results/format/result_file.h"

namespace gpuvet::cli {

/// The files that `gpuvet run` writes.
struct RunFolder {
  /// An empty path means the default.
  explicit RunFolder(const fs::path& out) : path(out.empty() ? "gpuvet-out" : out) {}

  /// Removes an earlier run's reports, and renames its result so that nothing reads it as this
  /// run's. A file that cannot be removed cannot be written either, which the run then reports.
  void clear() const {
    std::error_code ignored;
    for (const fs::path& report : reports) {
      if (fs::is_regular_file(report, ignored)) {
        fs::remove(report, ignored);
      }
    }
    if (fs::is_regular_file(result, ignored)) {
      fs::rename(result, previous_result, ignored);
    }
  }

  fs::path path;
  fs::path result = path / result_file_name;
  fs::path previous_result = result.string() + ".previous";  // Until this run has its own.
  std::array<fs::path, 3> reports{path / "report.html", path / "summary.md", path / "junit.xml"};
};

}  // namespace gpuvet::cli
