#pragma once

namespace gpuvet {

/// Times a fixed product of our own on every CPU at once. No library under test has a part in it,
/// so it moves only with the machine.
double time_control_nanoseconds();

}  // namespace gpuvet
