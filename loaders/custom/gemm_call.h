#pragma once

// Translates gpuvet's problems for the C interface, which the Python targets use too.

#include "loaders/api/gemm.h"
#include "loaders/custom/gemm.h"

namespace gpuvet::custom {

/// The types whose GPUVET_* bits are set.
std::vector<DType> types_in(std::int32_t bits);

/// Returns the column-major call for a problem of any layout. Its `stream` and `state` are null.
/// With `has_addresses`, each matrix's offset is added to its address.
gpuvet_gemm_call call_for(const GemmProblem& problem, const GemmOperands& operands,
                          bool has_addresses);

}  // namespace gpuvet::custom
