#pragma once

// Applies waivers and the library's documented limits to the GEMMs of the running case.

#include "conformance/gemm/test_case/gemm_test_case.h"
#include "conformance/harness/failure.h"
#include "model/waivers/waivers.h"

namespace gpuvet::conformance {

bool is_waived(const GemmTestCase& test, const Failure& failure);

/// True if the library's manual does not promise a right answer, so a failure is only advisory.
bool is_advisory_only(const GemmTestCase& test);

/// Finds a waiver for a failure that would kill this worker: a crash, or a bad address on a GPU.
const Waiver* find_fatal_waiver(const GemmTestCase& test);

/// If `test` is expected to kill the worker and no more restarts are allowed, reports the known
/// failure without running it and throws Unsupported.
void skip_if_fatal(const GemmTestCase& test);

/// The index at which to resume the running case's list after a restart; otherwise 0.
std::size_t first_test_to_run();

}  // namespace gpuvet::conformance
