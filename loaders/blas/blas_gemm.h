#pragma once

#include "core/os/shared_library.h"
#include "loaders/api/gemm.h"

namespace gpuvet::blas {

/// Uses the CBLAS interface if the library has it, and the Fortran one if not.
std::unique_ptr<Gemm> create_blas_gemm(const SharedLibrary& library);

}  // namespace gpuvet::blas
