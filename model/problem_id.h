#pragma once

// Encodes a GEMM problem as one word, for use in case ids.

#include "model/gemm_problem.h"

namespace gpuvet {

/// Returns to_string(), followed by whatever differs from alpha = 1, beta = 0 and no padding, as in
/// "f64_row_NT_7x5x3_batch2_lda9_strideb0_alpha0p5_betaneg3_alt". Offsets are left out.
std::string problem_id(const GemmProblem& problem);

/// Splits an id at its underscores, except the one in a leading type such as q4_k.
std::vector<std::string> words_of_id(std::string_view id);

/// The inverse of problem_id(). Throws UsageError if the text or the problem is invalid.
GemmProblem parse_problem(std::string_view text);

}  // namespace gpuvet
