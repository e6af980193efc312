#pragma once

// What a worker prints when it has no supervisor, as under CTest.

#include <string>

namespace gpuvet::conformance {

/// Prints the subject's last result if it is a failure unlike those before it. Findings are not
/// held back until the end, since a library may hang or kill the process.
void print_if_new_finding();

/// Prints the counts of the subject's results, and what was left unchecked.
void print_totals();

/// For a process that is about to end inside a case. `replay` is the id of the call in flight, if
/// that is known.
void print_death(const std::string& replay);

}  // namespace gpuvet::conformance
