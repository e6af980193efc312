#include "cli/output.h"

#include <iostream>

#include <fmt/format.h>

#include "core/text/text.h"

namespace gpuvet::cli {

void print(const std::string& text) {
  if (!(std::cout << printable(text) << std::flush)) {
    throw UsageError("cannot write to standard output");
  }
}

ExitCode conclude(const Verdict& verdict, bool simulated, const std::string& details) {
  print(fmt::format("{0}\n\n{1}\n\n{0}\n", describe(verdict, simulated), trim(details)));
  return verdict.code;
}

}  // namespace gpuvet::cli
