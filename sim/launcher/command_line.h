#pragma once

// The command line of gpuvet-sim and gpuvet-exercise: `[FLAG | OPERAND]... [-- PROGRAM...]`.
// This interface keeps CLI11, which compiles slowly, in one source file.

#include <functional>
#include <string>
#include <vector>

namespace gpuvet::sim {

using Strings = std::vector<std::string>;

struct Flag {
  const char* name;
  const char* value_name;  // Null if the flag takes no value.
  const char* description;
  std::function<void(const std::string& value)> apply;  // Called once for each value given.
};

struct FlagGroup {
  const char* title;
  std::vector<Flag> flags;
};

struct CommandSyntax {
  const char* summary;
  const char* usage;
  std::vector<FlagGroup> groups;
  const char* footer;
};

struct CommandLine {
  std::string help;  // Empty unless --help was given.
  Strings operands;
  Strings program;
};

/// Throws UsageError.
CommandLine parse_command_line(const Strings& arguments, const CommandSyntax& syntax);

}  // namespace gpuvet::sim
