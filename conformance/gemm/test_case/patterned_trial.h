#pragma once

// Trials of Values::patterned, whose matrices exist only on the device. They can be as large as a
// model's layers, but have no guard zones.

#include "conformance/gemm/test_case/trial.h"
#include "worker/operands/operands.h"

namespace gpuvet::conformance {

/// Checks every element of C. A vendor's error is a flaw too. Throws Unsupported.
std::optional<Flaw> run_patterned(const GemmContext& engine, Operands& operands, const Trial& trial,
                                  std::uint64_t seed);

/// How many algorithms the library suggests for the problem, up to `most`. Throws Unsupported or
/// VendorError.
int count_algorithms(const GemmContext& engine, Operands& operands, const GemmProblem& problem,
                     int most);

}  // namespace gpuvet::conformance
