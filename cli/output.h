#pragma once

#include "results/verdict/verdict.h"

namespace gpuvet::cli {

/// Devices and files choose some of the text, and must not drive the terminal.
void print(const std::string& text);

/// Prints the verdict before the details, where a log is opened, and after them, where a terminal
/// stops. Gives its exit code.
ExitCode conclude(const Verdict& verdict, bool simulated, const std::string& details);

}  // namespace gpuvet::cli
