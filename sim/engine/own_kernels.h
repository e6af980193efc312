#pragma once

#include "sim/engine/machine.h"
#include "sim/image/module_image.h"

namespace gpuvet::sim::engine {

/// Only gpuvet's own kernels do anything. Throws Misuse for a launch that would go astray.
Work work_of_launch(Machine& machine, const Stream& stream, const Function& kernel,
                    const Launch& launch);

/// If the program's source is one of those kernels: gives its symbol, and writes the log that the
/// vendor's compiler would.
std::optional<KernelSymbol> compile_own_kernel(Vendor vendor, const std::string& architecture,
                                               Program& program);

}  // namespace gpuvet::sim::engine
