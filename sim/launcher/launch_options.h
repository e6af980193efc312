#pragma once

#include "sim/launcher/catalog.h"
#include "sim/launcher/command_line.h"

namespace gpuvet::sim {

/// The parsed arguments of `gpuvet sim`.
struct LaunchOptions {
  std::string help;  // Empty unless --help was given.
  bool list = false;
  bool trace = false;
  bool quiet = false;
  std::string scenario_argument;  // Reproduces the scenario, with the flags' edits, in a replay.
  ScenarioFile file;
  Strings program;
};

/// Also opens the scenario, unless --help or --list is given. Throws UsageError.
LaunchOptions parse_launch_options(const Strings& arguments);

}  // namespace gpuvet::sim
