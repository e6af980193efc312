#pragma once

#include "sim/launcher/reports.h"

namespace gpuvet::sim {

/// Returns a line of totals, then a line for each leak, misuse, unsimulated call and process whose
/// leaks were not counted. If `quiet`, returns nothing when there is only the first line.
std::string summarize(const std::vector<ProcessReport>& reports, bool quiet = false);

/// Returns each process's trace, with consecutive repeats of a call on one line.
std::string list_calls(const std::vector<ProcessReport>& reports);

}  // namespace gpuvet::sim
