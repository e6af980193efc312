#include "cli/output.h"

#include <iostream>

#include <fmt/format.h>

#include "core/text.h"
#include "results/summary.h"

namespace gpuvet::cli {

void print(const std::string& text) {
  if (!(std::cout << printable(text) << std::flush)) {
    throw UsageError("cannot write to standard output");
  }
}

ExitCode conclude(const Verdict& verdict, bool simulated) {
  print(fmt::format("\n{}\n", describe(verdict, simulated)));
  return verdict.code;
}

}  // namespace gpuvet::cli
