#pragma once

#include <string>

#include "model/result/result.h"

namespace gpuvet {

/// Returns the shell command that repeats a failed conformance case or measurement, or "" if no
/// command can. The command names gpuvet by its full path.
std::string replay_command(const Result& result, const Run& run, const CaseResult& failure);

}  // namespace gpuvet
