#pragma once

#include <vector>

#include "results/changes/change_file.h"
#include "results/format/result_file.h"

namespace gpuvet::cli {

/// The files that `gpuvet run` and `gpuvet burn` write.
struct RunFolder {
  explicit RunFolder(fs::path out) : path(std::move(out)) {}

  /// Removes an earlier run's reports, and renames its result so that nothing reads it as this
  /// run's. Errors are ignored, because the run reports them when it tries to write the same files.
  void clear() const {
    std::error_code ignored;
    for (const fs::path& report : reports) {
      if (fs::is_regular_file(report, ignored)) {
        fs::remove(report, ignored);
      }
    }
    for (const fs::path& report : change_reports) {
      if (is_change_report(report)) {
        fs::remove(report, ignored);
      }
    }
    if (fs::is_regular_file(result, ignored)) {
      fs::rename(result, previous_result, ignored);
    }
  }

  /// Throws UsageError.
  void check_writable() const {
    gpuvet::check_writable(result);
    std::ranges::for_each(reports, gpuvet::check_writable);
  }

  fs::path path;
  fs::path result = path / result_file_name;
  fs::path previous_result = result.string() + ".previous";  // Kept until this run ends.
  std::vector<fs::path> reports{path / "report.html", path / "summary.md", path / "junit.xml"};
  /// Written only by a run that was compared with a baseline. A project may have a changes.md of
  /// its own, which is left alone.
  std::vector<fs::path> change_reports{path / "changes.html", path / "changes.md"};
};

}  // namespace gpuvet::cli
