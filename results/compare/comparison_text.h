#pragma once

#include <string>

#include "results/compare/comparison.h"

namespace gpuvet {

/// Such as "1.32 (1.21 to 1.44)".
std::string format_ratio(const RatioEstimate& estimate);

/// Such as "4.210 ms" and "4.380 ms", in one unit. Both are empty if the times are unknown.
std::pair<std::string, std::string> format_times(const SpeedChange& speed);

/// Such as "4.210 ms -> 4.380 ms". Empty if the times are unknown.
std::string describe_times(const SpeedChange& speed);

/// An indented line for each of the first few cases.
std::string describe_cases(std::string_view heading, std::vector<CaseResult> cases);

/// Such as "inconclusive: at most x 1.12".
std::string describe_verdict(const SpeedChange& speed);

/// An indented line for each timing.
std::string describe_speeds(const std::vector<SpeedChange>& speeds);

/// Indented lines for the changes in the stack, then in conformance, then in speed.
std::string describe_changes(const RunComparison& run);

/// The names that the user gave to a workload's rows, by the ids of their timings.
std::map<std::string, std::string> row_names(const RunComparison& run);

/// A line for each run that was not compared, apart from the lost ones.
std::vector<std::string> describe_unpaired(const Comparison& comparison);

/// The whole comparison, for the terminal.
std::string describe(const Comparison& comparison);

}  // namespace gpuvet
