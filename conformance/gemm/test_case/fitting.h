#pragma once

// Adapts a suite's test cases to a function that takes less than a BLAS does.

#include "conformance/gemm/test_case/gemm_test_case.h"
#include "loaders/api/gemm.h"

namespace gpuvet::conformance {

/// A function that takes no views into larger arrays may expect addresses aligned to 16 bytes.
bool suits_placement(const GemmTestCase& test, const GemmLimits& limits);

/// Fits each problem to the limits, so that its sizes are still checked. Leaves out a test that
/// then loses its purpose, or repeats another.
std::vector<GemmTestCase> fit_tests(const std::vector<GemmTestCase>& tests,
                                    const GemmLimits& limits);

/// Keeps up to `count` of the tests that apply to the target, evenly spaced, and ending with the
/// last, which is often the largest. Returns how many others applied.
std::int64_t thin_out(std::vector<GemmTestCase>& tests, const GemmCapabilities& capabilities,
                      std::size_t count);

}  // namespace gpuvet::conformance
