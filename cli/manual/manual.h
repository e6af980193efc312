#pragma once

// The files that the build makes from the commands and the table of flags.

#include "model/config/command_line.h"
#include "model/config/flags.h"

namespace gpuvet::cli {

/// The flags that --help shows for a command.
std::vector<Flag> flags_of(Cmd command);

std::string man_page(const CommandSpec& program);
std::string zsh_completion(const CommandSpec& program);

}  // namespace gpuvet::cli
