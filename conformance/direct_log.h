#pragma once

// What a worker prints when it has no supervisor, as under CTest.

#include <string>

namespace gpuvet::conformance {

/// Prints the counts of the subject's results, what was left unchecked, and each finding once.
void print_results();

/// The same for a process that is about to end inside a case. `replay` is the id of the call in
/// flight, if that is known.
void print_results_before_dying(const std::string& replay);

}  // namespace gpuvet::conformance
