#pragma once

#include "sim/engine/state/machine.h"

namespace gpuvet::sim {

/// Destroys a context's streams and BLAS handles, and returns a description of each.
std::vector<std::string> destroy_context_objects(Machine& machine, ContextHandle context);

/// Destroys every object in the device's primary context, and returns a description of each.
std::vector<std::string> clear_device(Machine& machine, int device);

/// Counts the objects as leaks. The driver frees them, but would not if the context were shared.
void record_leaks(Machine& machine, const std::vector<std::string>& objects);

/// Destroys the device's primary context if nothing holds it. The objects left in it are leaks.
void destroy_if_unused(Machine& machine, int device);

}  // namespace gpuvet::sim
