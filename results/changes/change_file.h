#pragma once

// The files of change reports. They are marked, so that clearing an old one never harms another
// file.

#include "core/os/files.h"
#include "results/changes/change_report.h"

namespace gpuvet {

/// True if the file's extension names a format of change reports.
bool has_change_format(const fs::path& file);

/// Precondition: has_change_format(). Throws UsageError.
void write_change_report(const fs::path& file, const ChangeReport& report);

/// True if write_change_report() wrote the file.
bool is_change_report(const fs::path& file);

}  // namespace gpuvet
