#pragma once

#include "sim/launcher/reports.h"

namespace gpuvet::sim {

/// One line that totals the reports, then a line for each leak, misuse, call that is not simulated,
/// or process that could not be counted.
std::string summarise(const std::vector<ProcessReport>& reports);

/// Each process's trace, with a run of one call on one line.
std::string list_calls(const std::vector<ProcessReport>& reports);

}  // namespace gpuvet::sim
