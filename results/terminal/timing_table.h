#pragma once

#include <optional>

#include "core/text/text_table.h"
#include "model/result/result.h"

namespace gpuvet {

/// The least time that the device's measured roofs allow for the GEMM, over the time that it took.
/// Nothing unless one of `runs` measured its type's roof on the same device. The memory roof counts
/// only for cold caches.
std::optional<double> share_of_roofline(const Measurement& gemm, const Run& run,
                                        const std::vector<Run>& runs);

/// Such as "solution 7 (choice 3), workspace 1.0 MiB"; empty if the library offered no choice.
std::string describe_algorithms(const Measurement& gemm);

/// Each GEMM's time, precision, rates, share of the roofline, energy and algorithm. Nothing if
/// there is none.
std::optional<TextTable> tabulate_timings(const Run& run, const std::vector<Run>& runs);

/// Such as "ECC on, power limit 700 W".
std::string describe_setup(const DeviceSetup& setup);

/// A line for the device's setup, its readings, and each flag that samples carry.
std::vector<std::string> describe_conditions(const Run& run);

}  // namespace gpuvet
