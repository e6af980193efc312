#pragma once

// Applies waivers and the library's documented limits to the problems of the running case.

#include "conformance/harness/failure.h"
#include "model/waivers/waivers.h"

namespace gpuvet::conformance {

/// The reason that the failure's waiver gives, or nullopt if it has no waiver.
std::optional<std::string> known_reason(const GemmProblem& problem, const Failure& failure);

/// True if the library's manual does not promise a right answer, so a failure is only advisory.
bool is_advisory_only(const GemmProblem& problem);

/// Finds a waiver for a failure that would kill this worker: a crash, or a bad address on a GPU.
const Waiver* find_fatal_waiver(const GemmProblem& problem);

/// If `problem` is expected to kill the worker and no more restarts are allowed, reports the known
/// failure without running it and throws Unsupported.
void skip_if_fatal(const GemmProblem& problem);

/// The index at which to resume the running case's list after a restart; otherwise 0.
std::size_t first_test_to_run();

}  // namespace gpuvet::conformance
