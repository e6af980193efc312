#pragma once

#include "model/config/command_line.h"

namespace gpuvet::cli {

/// The commands of `gpuvet`, with their help. Their flags are in model/config/flags.def.
CommandSpec program_spec();

}  // namespace gpuvet::cli
