#pragma once

#include "sim/launcher/catalog.h"

namespace gpuvet::sim {

/// Fills `folder` with the scenario's libraries, minus the missing symbols, and `links` with
/// unversioned symlinks to them. Throws UsageError if the scenario names a library or a function
/// that its release lacks.
void stage_libraries(const ScenarioFile& file, const fs::path& folder, const fs::path& links);

}  // namespace gpuvet::sim
