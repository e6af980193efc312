#pragma once

#include <optional>

namespace gpuvet {

/// Times a fixed product of our own on every CPU at once. No library under test has a part in it,
/// so it moves only with the machine.
double time_control_nanoseconds();

/// Times how long one core takes to write over a KiB that another has just written. That depends on
/// which caches they share, and a virtual machine's host may change it. Nothing with only one CPU.
std::optional<double> time_handoff_nanoseconds_per_kib();

}  // namespace gpuvet
