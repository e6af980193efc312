#pragma once

// The -o FILE of `compare`, `ab`, `history` and `bisect`.

#include <span>

#include "cli/output.h"
#include "results/changes/change_report.h"

namespace gpuvet::cli {

/// Removes the files that -o names, so that no error leaves an earlier PASS in them. It reads the
/// raw arguments, because they may not parse. A file that could be an input stays.
void remove_old_reports(std::span<char*> arguments);

/// Throws UsageError if a report has an unknown format, cannot be written, or is an input.
void check_reports(const RunConfig& config);

/// Writes the reports, and returns the output for `report`, which must outlive it. `text` is the
/// summary for the terminal.
CommandOutput write_reports(const RunConfig& config, const ChangeReport& report,
                            const std::string& text);

}  // namespace gpuvet::cli
