#include <string_view>

#include "cli/parser.h"
#include "core/child_process.h"

int main(int argc, char** argv) {
  using namespace gpuvet;
  return run_main("gpuvet", [&] {
    // Programs of their own, so that the front door links neither the simulator nor a loader.
    const std::string_view command = argc > 1 ? argv[1] : "";
    if (command == "sim" || command == "occupancy") {
      const bool is_sim = command == "sim";
      Command other{{argv + (is_sim ? 1 : 0), argv + argc}};
      other.arguments.front() =
          install_prefix() / (is_sim ? "bin/gpuvet-sim" : "bin/gpuvet-kernels");
      replace_process(other);
    }
    const std::optional<cli::Invocation> invocation = cli::parse(argc, argv);
    return invocation ? invocation->command(*invocation) : ExitCode::ok;
  });
}
