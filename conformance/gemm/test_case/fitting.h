#pragma once

// Adapts a suite's test cases to a function that takes less than a BLAS does.

#include "conformance/gemm/test_case/gemm_test_case.h"
#include "loaders/api/gemm.h"

namespace gpuvet::conformance {

/// Fits each problem to the limits, so that its sizes are still checked. Leaves out a test that
/// then loses its purpose, or repeats another.
std::vector<GemmTestCase> fit_tests(const std::vector<GemmTestCase>& tests,
                                    const GemmLimits& limits);

/// Returns up to `count` evenly spaced tests, which end with the last. Lists grow towards their end.
std::vector<GemmTestCase> sample_of(const std::vector<GemmTestCase>& tests, std::size_t count);

}  // namespace gpuvet::conformance
