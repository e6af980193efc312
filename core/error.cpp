#include "core/error.h"

#include <iostream>

#include "core/text/github_actions.h"

namespace gpuvet {

int run_main(std::string_view program, const std::function<ExitCode()>& body) noexcept {
  const auto report = [&](const std::exception& error, ExitCode code) {
    std::cout.flush();
    std::cerr << program << ": " << safe_for_log(error.what()) << '\n';
    return static_cast<int>(code);
  };
  try {
    return static_cast<int>(body());
  } catch (const Error& error) {
    return report(error, error.code());
  } catch (const std::exception& error) {
    // Out of memory, processes or descriptors: the job could not run, which is not a finding.
    return report(error, ExitCode::unavailable);
  }
}

}  // namespace gpuvet
