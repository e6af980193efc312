#pragma once

#include <string>
#include <vector>

#include "model/result/result.h"

namespace gpuvet {

/// Such as "2026-01-31 14:05 UTC".
std::string format_date(const std::string& iso_date);

/// Such as "812 passed, 0 failed, 40 skipped". Cases that cannot apply are not counted.
std::string describe_counts(const std::vector<CaseResult>& cases);

/// A line for each reason that cases were skipped, advisory or passed in part, with their number;
/// then those about waivers, and about the device while it was timed.
std::vector<std::string> remarks_on(const Run& run);

enum class Detail { throughput, each_timing };

/// For a terminal: what ran on what, the failures, and the speed.
std::string describe(const Result& result, Detail detail = Detail::throughput);

/// The same without the speed.
std::string describe_runs(const Result& result);

}  // namespace gpuvet
