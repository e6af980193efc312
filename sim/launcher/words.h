#pragma once

#include <functional>
#include <string>
#include <vector>

namespace gpuvet::sim {

using Words = std::vector<std::string>;

struct Flag {
  const char* name;  // Without its dashes.
  bool takes_value;
  std::function<void(const std::string&)> take;
};

/// A command line of the form `[FLAG | OPERAND]... [-- PROGRAM...]`.
struct CommandLine {
  Words operands;
  Words program;
};

/// -h stands for --help. Throws UsageError.
CommandLine read_command_line(const Words& words, const std::vector<Flag>& flags);

}  // namespace gpuvet::sim
