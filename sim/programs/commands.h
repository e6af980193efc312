#pragma once

#include <string>
#include <vector>

#include "core/error.h"

namespace gpuvet::sim {

// The bodies of `gpuvet sim` and `gpuvet exercise`. Each takes the arguments after the command.
ExitCode sim_command(const std::vector<std::string>& arguments);
ExitCode exercise_command(const std::vector<std::string>& arguments);

}  // namespace gpuvet::sim
