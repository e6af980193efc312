#pragma once

// The output and exit code of a worker that has no supervisor, as under CTest.

#include "model/result/result.h"

namespace gpuvet::conformance {

/// Returns `skipped` if nothing failed, nothing is unchecked, and nothing passed.
ExitCode exit_code_of(const std::vector<CaseResult>& cases, bool is_optional);

/// Prints the latest result if it is the first failure of its finding. Findings are printed at
/// once because a library may later hang or kill the process.
void print_if_new_finding();

/// Prints the number of cases with each outcome, and any requested work that was not checked.
void print_totals();

/// Prints a crash of the running case. `replay` is the id of the GEMM in flight, or empty.
void print_crash(const std::string& replay);

}  // namespace gpuvet::conformance
