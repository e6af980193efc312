#pragma once

#include "core/os/child_process.h"
#include "loaders/api/target.h"

namespace gpuvet::python {

/// The command that runs gpuvet's launcher in the user's interpreter, with no arguments yet. If
/// `environment` is not empty, it is that interpreter, or the folder of its Python environment.
Command launcher(const DriverSettings& drivers, const fs::path& environment = {});

/// Replaces this process by the interpreter, which runs the same worker with the same arguments.
/// Returns only if this process already is that interpreter. Throws LoadError.
void restart_in_interpreter(const Target& target, const LoadContext& context,
                            const std::string& program, const std::vector<std::string>& arguments);

}  // namespace gpuvet::python
