#pragma once

// What the waivers and the library's manual say of the running case's problems.

#include "conformance/gemm/test_case/trial.h"
#include "model/waivers/waivers.h"

namespace gpuvet::conformance {

bool is_waived(const Trial& trial, const Flaw& flaw);

/// True if the library's manual does not promise a right answer, so that a flaw is only advisory.
bool is_unpromised(const Trial& trial);

/// The waiver of a failure that would end this worker: a crash, or a bad address on a GPU.
const Waiver* find_fatal_waiver(const Trial& trial);

/// Throws Unsupported, and makes the case known, if the trial is expected to end the worker and no
/// further restart can be had.
void leave_out_if_fatal(const Trial& trial);

/// The index of the first trial that no earlier worker has run.
std::size_t first_trial_to_run();

}  // namespace gpuvet::conformance
