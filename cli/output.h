#pragma once

#include "results/verdict/verdict.h"

namespace gpuvet::cli {

/// Prints to stdout, with control characters replaced, because devices and files supply some text.
void print(const std::string& text);

/// Prints the verdict both before and after the details, so that it is visible in a log and in a
/// terminal. Returns its exit code.
ExitCode conclude(const Verdict& verdict, bool simulated, const std::string& details);

}  // namespace gpuvet::cli
