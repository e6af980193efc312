#pragma once

#include "sim/launcher/catalog.h"

namespace gpuvet::sim {

/// Fills `folder` with the scenario's libraries, less the functions that they are to lack, and
/// `links` with names for them that have no version.
/// Throws UsageError if the scenario names a library or a function that its release lacks.
void stage_libraries(const ScenarioFile& file, const fs::path& folder, const fs::path& links);

}  // namespace gpuvet::sim
