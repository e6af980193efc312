#pragma once

#include "model/protocol/task.h"

namespace gpuvet::conformance {

/// Registers cases for the user's shapes, and for `filter` if it is the full id of a custom case.
/// Throws UsageError if that id is invalid.
void add_custom_cases(const WorkerTask& task, const std::string& filter);

}  // namespace gpuvet::conformance
