#pragma once

#include "results/report/entries.h"

namespace gpuvet {

/// Returns the entries with their prices set. Each of `prices` is a value of --price, such as
/// "H100=2.49". Throws UsageError unless each is well formed, and is the only price of exactly one
/// kind of device.
std::vector<ReportEntry> with_prices(std::vector<ReportEntry> entries,
                                     const std::vector<std::string>& prices);

/// The device as --price names it, such as "NVIDIA H100 (GPU, MIG 1g.10gb)".
std::string priced_device(const ReportEntry& entry);

/// The PFLOP that one unit of money buys at this rate. Unknown if the entry has no price.
std::optional<double> petaflop_per_cost(const ReportEntry& entry, double gflops);

}  // namespace gpuvet
