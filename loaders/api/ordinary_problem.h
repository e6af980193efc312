#pragma once

// The limits within which a library that has a type must take a problem.

#include "model/gemm_problem.h"

namespace gpuvet {

/// Whether the column-major form has A transposed and B not.
bool is_tn(const GemmProblem& problem);

/// Whether each row or column that lies together in memory starts and ends at a multiple of `bytes`
/// from the start of its buffer.
bool has_aligned_lines(const GemmProblem& problem, std::int64_t bytes);

/// Whether a leading dimension may be too large for Tensile, which makes the kernels of rocBLAS and
/// hipBLASLt.
bool has_huge_ld(const GemmProblem& problem);

/// Whether the problem is clear of every limit that a vendor documents or admits to.
bool is_ordinary(const GemmProblem& problem, bool library_takes_any_alignment);

}  // namespace gpuvet
