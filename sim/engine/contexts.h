#pragma once

#include "sim/engine/machine.h"

namespace gpuvet::sim {

/// Destroys the streams and BLAS handles of a context that is ending, and names each.
std::vector<std::string> end_streams(Machine& machine, ContextHandle context);

/// Destroys all that is in the device's primary context, and names each thing.
std::vector<std::string> empty_device(Machine& machine, int device);

/// Counts them as leaks. The driver frees them, but not once the context is shared.
void abandon(Machine& machine, const std::vector<std::string>& things);

/// If nothing holds the device's primary context any more, ends it and abandons all that is in it.
void end_if_unused(Machine& machine, int device);

}  // namespace gpuvet::sim
