#pragma once

#include "results/verdict.h"

namespace gpuvet::cli {

/// Devices and files choose some of the text, and must not drive the terminal.
void print(const std::string& text);

/// Prints the verdict, and gives its exit code.
ExitCode conclude(const Verdict& verdict, bool simulated);

}  // namespace gpuvet::cli
