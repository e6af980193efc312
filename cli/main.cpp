#include <string_view>

#include "cli/parser.h"
#include "core/os/child_process.h"

namespace gpuvet::cli {
namespace {

/// For the commands that are programs of their own, so that the front door links neither the
/// simulator nor a loader.
Command hand_over(const char* program, char** first, char** last) {
  Command command{{install_prefix() / "bin" / program}};
  command.arguments.insert(command.arguments.end(), first, last);
  return command;
}

/// The hipRTC of ROCm 5.2, for one, aborts on an architecture that it does not know.
ExitCode run_with_compiler(const Command& command) {
  const ExitStatus status = run_in_foreground(command);
  if (status.crashed()) {
    throw Error(ExitCode::unavailable,
                "the compiler " + status.describe() + "; it may not know the architecture");
  }
  return static_cast<ExitCode>(status.shell_code());
}

ExitCode dispatch(int argc, char** argv) {
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "sim") {
    replace_process(hand_over("gpuvet-sim", argv + 2, argv + argc));
  }
  if (command == "exercise") {
    replace_process(hand_over("gpuvet-exercise", argv + 2, argv + argc));
  }
  if (command == "occupancy") {
    return run_with_compiler(hand_over("gpuvet-kernels", argv + 1, argv + argc));
  }
  const std::optional<Invocation> invocation = parse(argc, argv);
  return invocation ? invocation->command(*invocation) : ExitCode::ok;
}

}  // namespace
}  // namespace gpuvet::cli

int main(int argc, char** argv) {
  return gpuvet::run_main("gpuvet", [&] { return gpuvet::cli::dispatch(argc, argv); });
}
