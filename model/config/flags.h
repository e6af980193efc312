#pragma once

#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "model/config/run_config.h"

namespace gpuvet {

/// The replay commands that repeat a flag.
enum class Replay { never, always, conformance, gemm_timing };

/// The values that a numeric flag accepts. By default, any number above 0.
struct FlagRange {
  double min = std::numeric_limits<double>::denorm_min();
  double max = std::numeric_limits<double>::infinity();
};

/// One row of flags.def.
struct Flag {
  std::string name;
  std::string value;     // The value's placeholder in --help. Empty if the flag takes no value.
  std::string variable;  // The environment variable that applies if the flag is not given.
  std::string help;      // Empty for a hidden flag.
  Cmd commands = Cmd::none;
  std::string default_value;  // Parsed like a typed value if neither flag nor variable is given.
  bool omit_default = false;  // True if a number equal to the default leaves the member empty.
  FlagRange range;
  bool is_path = false;  // True if the value is made absolute, so that a replay works anywhere.
  bool is_required = false;
  bool is_repeatable = true;         // Applies only if the member is a list.
  bool variable_has_commas = false;  // True if the variable is a list of values.
  std::string excludes;              // A flag that cannot be given with this one.
  Replay replay = Replay::never;
  /// Stores one value, or throws UsageError. The default follows from the member's type.
  std::function<void(const std::string& text, RunConfig& config)> parse;
  /// Returns the values that would reproduce the member. The default follows from its type.
  std::function<std::vector<std::string>(const RunConfig& config)> format;
  std::string group;  // Set from the GROUP above the row.
};

const std::vector<Flag>& all_flags();

/// The help, followed by the default and the environment variable.
std::string describe(const Flag& flag);

/// The command-line arguments that reproduce the settings whose flags have this `replay`.
std::vector<std::string> to_arguments(const RunConfig& config, Replay replay);

}  // namespace gpuvet
