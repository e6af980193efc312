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

/// An argument that starts with '{' is JSON text. One that contains '/' or ends in ".json" is a
/// path. Any other is the name of a shipped scenario. Throws UsageError.
ScenarioFile open_scenario(const std::string& name_or_path);

/// Returns one line for each shipped scenario, with its name and description.
std::string list_scenarios();

}  // namespace gpuvet::sim
