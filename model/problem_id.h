#pragma once

// A whole problem as one word, which a case's id can carry.

#include "model/gemm_problem.h"

namespace gpuvet {

/// to_string(), and then whatever differs from alpha = 1, beta = 0 and no padding, as in
/// "f64_row_NT_7x5x3_batch2_lda9_strideb0_alpha0p5_betaneg3_alt". Offsets are left out.
std::string problem_id(const GemmProblem& problem);

/// Gives a valid problem, or throws UsageError.
GemmProblem parse_problem(std::string_view text);

}  // namespace gpuvet
