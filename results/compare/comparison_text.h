#pragma once

#include <string>

#include "results/compare/comparison.h"

namespace gpuvet {

/// Such as "1.32 (1.21 to 1.44)".
std::string format_ratio(const RatioEstimate& estimate);

/// An indented line each for the first few.
std::string describe_cases(std::string_view heading, const std::vector<CaseResult>& cases);

/// Such as "inconclusive: at most x 1.12".
std::string describe_verdict(const SpeedChange& speed);

/// An indented line each.
std::string describe_speeds(const std::vector<SpeedChange>& speeds);

/// Indented: what changed in the stack, then conformance, then speed.
std::string describe_changes(const RunComparison& run);

/// For a terminal.
std::string describe(const Comparison& comparison);

}  // namespace gpuvet
