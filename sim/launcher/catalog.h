#pragma once

#include <string>

#include "core/os/files.h"
#include "sim/scenario/scenario.h"

namespace gpuvet::sim {

struct ScenarioFile {
  fs::path path;
  std::string text;
  Scenario scenario;
};

/// A word that starts with '{' is the scenario itself. One with a '/' or ending in ".json" is a
/// path. Any other names a scenario that gpuvet ships. Throws UsageError.
ScenarioFile open_scenario(const std::string& name_or_path);

/// The name and description of each scenario that gpuvet ships, a line each.
std::string list_scenarios();

}  // namespace gpuvet::sim
