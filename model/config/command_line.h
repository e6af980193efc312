#pragma once

// Parses a command line and the GPUVET_* variables into a RunConfig, by the table in flags.def.

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/config/run_config.h"

namespace CLI {
class App;
}

namespace gpuvet {

/// A required positional argument.
struct ArgumentSpec {
  std::string name;
  std::string help;
  bool takes_many = false;
};

struct CommandSpec {
  Cmd id = Cmd::none;  // Cmd::none for a command that is only listed, or only holds others.
  std::string name;
  std::string description;
  std::string footer;  // The end of --help, which shows examples.
  std::vector<ArgumentSpec> arguments;
  std::vector<CommandSpec> subcommands;
  /// Arguments that start with this are passed on to GoogleTest or Google Benchmark.
  std::string framework_prefix;
};

struct CommandLine {
  RunConfig config;
  std::set<std::string> given;  // The flags that were typed or set by their variables.
  std::vector<std::string> framework_arguments;
};

/// The unchecked values of the flag with this long name. If it was not given, its default.
using RawValues = std::function<std::vector<std::string>(std::string_view flag)>;

/// Called with the chosen command, before any usage error is thrown.
using OnCommand = std::function<void(Cmd command, const RawValues& values_of)>;

/// Returns nullopt after printing the help or the version. Throws UsageError.
std::optional<CommandLine> parse_command_line(const CommandSpec& program, int argc, char** argv,
                                              const OnCommand& on_command = {});

// For a program that declares flags of its own beside those of the table.

void add_flags(CLI::App& app, Cmd command);

/// Precondition: `app` had add_flags() and has parsed its arguments. Throws UsageError.
CommandLine read_flags(CLI::App& app, Cmd command);

}  // namespace gpuvet
