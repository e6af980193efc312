#pragma once

#include <optional>

namespace gpuvet {

/// Times a fixed matrix product on every CPU at once. It uses no library under test, so its time
/// changes only with the machine.
double time_control_nanoseconds();

/// Times how long one core takes to overwrite 1 KiB that another core has just written. That
/// depends on which caches they share, which a hypervisor may change. Returns nullopt if there is
/// one CPU.
std::optional<double> time_handoff_nanoseconds_per_kib();

}  // namespace gpuvet
