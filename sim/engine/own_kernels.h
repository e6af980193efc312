#pragma once

#include "sim/engine/state/machine.h"
#include "sim/image/module_image.h"

namespace gpuvet::sim::engine {

/// Only gpuvet's own kernels are executed. Throws Misuse for bad arguments or a bad launch shape.
Work work_of_launch(Machine& machine, const Stream& stream, const Function& kernel,
                    const Launch& launch);

/// If the program is one of gpuvet's own kernels, returns its symbol and writes the log that the
/// vendor's compiler would write.
std::optional<KernelSymbol> compile_own_kernel(Vendor vendor, const std::string& architecture,
                                               Program& program);

}  // namespace gpuvet::sim::engine
