#pragma once

#include "model/protocol/task.h"

namespace gpuvet::conformance {

/// Adds the cases of the user's shapes, and the one that `filter` spells out, if it does.
/// Throws UsageError.
void add_custom_cases(const WorkerTask& task, const std::string& filter);

}  // namespace gpuvet::conformance
