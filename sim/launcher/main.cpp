#include <cstdio>

#include "core/error.h"
#include "sim/launcher/stage.h"
#include "sim/launcher/summary.h"

namespace gpuvet::sim {
namespace {

constexpr const char* help = R"(Run a program on a simulated GPU stack.

Usage: gpuvet sim SCENARIO -- PROGRAM [ARGUMENT...]
       gpuvet sim --list

  SCENARIO                  a name from --list, the path of a JSON file, or its text
  --list                    describe the named scenarios
  --trace                   list the program's calls of the libraries
  -h, --help                print this help

These go before the --, change the scenario, and may be repeated:
  --without NAME            remove a function or a library, such as cuInit or libcuda
  --broken LIBRARY:KIND     put in its place a file that is empty, text, foreign or unrelated
  --fail CALL:STATUS[:NTH]  make a function return that status, always or the NTH time
  --set FIELD=VALUE         replace a field, such as release=12

The exit status is the program's. Leaks and misuse of the libraries are listed on stderr.

Example: gpuvet sim healthy-nvidia -- gpuvet run
)";

ExitStatus run_program(const Command& command) {
  try {
    return run_in_foreground(command);
  } catch (const Error& error) {
    throw UsageError(error.what());  // The user named this program, so the user can mend it.
  }
}

ExitCode launch(const Words& words) {
  const Request request = read_request(words);
  if (request.task != Request::Task::run) {
    std::fputs(request.task == Request::Task::help ? help : list_scenarios().c_str(), stdout);
    return ExitCode::ok;
  }
  const Stage stage(request);
  const ExitStatus status = run_program(stage.command());
  const std::vector<ProcessReport> reports = stage.reports();
  std::string summary = (request.traces ? list_calls(reports) : "") + summarise(reports);
  if (status.signal != 0) {
    // No shell is there to say so.
    summary += "  " + request.program[0] + ' ' + status.describe() + '\n';
  }
  std::fputs(summary.c_str(), stderr);
  return static_cast<ExitCode>(status.shell_code());
}

}  // namespace
}  // namespace gpuvet::sim

int main(int argc, char** argv) {
  return gpuvet::run_main("gpuvet sim",
                          [&] { return gpuvet::sim::launch({argv + 1, argv + argc}); });
}
