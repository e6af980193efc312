#pragma once

// The verdict of a worker that runs without a supervisor, as under CTest.

#include "model/result/result.h"

namespace gpuvet::conformance {

/// A line for each piece of work that was asked for and not checked. With `is_optional`, a user's
/// problem that the target cannot have is left to the other targets.
std::vector<std::string> unchecked_work(const std::vector<CaseResult>& cases, bool is_optional);

/// `skipped` if nothing failed, nothing is unchecked, and nothing passed.
ExitCode exit_code_of(const std::vector<CaseResult>& cases, bool is_optional);

}  // namespace gpuvet::conformance
