#pragma once

#include "model/config/run_config.h"

namespace gpuvet::conformance {

/// Implements --list-suites, which ctest/conformance_tests.cmake reads. Prints one line for each
/// CTest test: "SUITE required|optional TARGET".
void print_ctest_suites(const RunConfig& config);

}  // namespace gpuvet::conformance
