#pragma once

// The limits within which a library must accept a problem in a type that it supports.

#include "model/gemm_problem.h"

namespace gpuvet {

/// True if the column-major form has A transposed and B not.
bool is_tn(const GemmProblem& problem);

/// True if every contiguous row or column starts and ends at a multiple of `bytes` in its buffer.
bool has_aligned_storage(const GemmProblem& problem, std::int64_t bytes);

/// True if a leading dimension may be too large for Tensile, the kernel generator of rocBLAS and
/// hipBLASLt.
bool has_huge_ld(const GemmProblem& problem);

/// True if the problem is within every limit that a vendor documents or lists as a known issue.
bool is_within_vendor_limits(const GemmProblem& problem, bool library_takes_any_alignment);

}  // namespace gpuvet
