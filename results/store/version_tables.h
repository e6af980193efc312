#pragma once

// The tables by version of `gpuvet history`. The versions are numbered, and the second table refers
// to them by those numbers.

#include "core/text/text_table.h"
#include "results/store/history.h"

namespace gpuvet {

/// The geometric mean of the ratios of the timings that both versions have; nullopt if there is
/// none.
std::optional<double> mean_ratio(const Version& before, const Version& after);

/// A row for each version. The first three columns are text.
TextTable tabulate_versions(const History& history);

/// A row for each timing, the most changed first, and a column for each version. Of many versions,
/// it has the first and the latest few. Empty if there is no timing.
TextTable tabulate_times_by_version(const History& history);

/// Both tables for the terminal, with only the first few timings.
std::string describe_by_version(const History& history);

}  // namespace gpuvet
