#pragma once

// Runs GemmTestCases on the session's device, and reports them as the running GoogleTest case.

#include <vector>

#include "conformance/gemm/test_case/gemm_tester.h"
#include "conformance/harness/harness.h"

namespace gpuvet::conformance {

/// Creates a tester on the session's stream.
GemmTester new_tester();

/// The operand generator on the session's stream. The first call loads its kernels.
Operands& shared_operands();

/// Runs `tests` in order, and stops at the first failure that is neither waived nor advisory. Skips
/// the case if the target can run none of them, and records the count if it refuses only some.
void run_tests(const std::vector<GemmTestCase>& tests);

/// Like run_tests(), after fitting each problem to the target's GemmLimits. If the target compiles
/// each shape, the quick tier runs only a sample, and counts the rest as left out.
void run_fitted_tests(const std::vector<GemmTestCase>& tests);

/// Reports a failure, after shrinking `test` if it also fails when run alone. If it does not,
/// `circumstance` is reported as the condition, such as "from several threads".
void report_failure(const GemmTestCase& test, const Failure& failure,
                    const std::string& circumstance);

}  // namespace gpuvet::conformance
