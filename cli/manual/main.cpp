// Usage: write_manual MAN_PAGE ZSH_COMPLETION

#include <algorithm>

#include "cli/manual/manual.h"
#include "cli/program.h"
#include "core/error.h"
#include "core/os/files.h"

std::vector<gpuvet::Flag> gpuvet::cli::flags_of(Cmd command) {
  std::vector<Flag> flags;
  std::ranges::copy_if(all_flags(), std::back_inserter(flags), [&](const Flag& flag) {
    return is_in(command, flag.commands) && !flag.help.empty();
  });
  return flags;
}

int main(int argc, char** argv) {
  using namespace gpuvet;
  return run_main("write_manual", [&] {
    if (argc != 3) {
      throw UsageError("give the paths of the man page and the zsh completion");
    }
    write_file_atomically(argv[1], cli::man_page(cli::program_spec()));
    write_file_atomically(argv[2], cli::zsh_completion(cli::program_spec()));
    return ExitCode::ok;
  });
}
