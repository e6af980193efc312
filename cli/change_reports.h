#pragma once

// The -o FILE of `compare`, `ab`, `history` and `bisect`.

#include "cli/output.h"
#include "results/changes/change_report.h"

namespace gpuvet::cli {

/// Empties those of the files that are change reports, so that no error leaves an earlier PASS in
/// them. They are not removed, because the new reports are to keep their permissions.
void empty_old_reports(const std::vector<std::string>& reports);

/// Throws UsageError if a report has an unknown format, cannot be written, or is an input.
void check_reports(const RunConfig& config);

/// Writes the reports, and returns the output for `report`, which must outlive it. `text` is the
/// summary for the terminal.
CommandOutput write_reports(const RunConfig& config, const ChangeReport& report,
                            const std::string& text);

}  // namespace gpuvet::cli
