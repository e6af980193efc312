#pragma once

#include "core/os/shared_library.h"
#include "loaders/api/gemm.h"
#include "loaders/api/target.h"

namespace gpuvet {

Target openblas_target();
Target blis_target();
Target mkl_target();
/// Any library with the CBLAS or the Fortran interface.
Target blas_target();

namespace blas {
/// Uses the CBLAS interface if the library has it, and the Fortran one if not.
std::unique_ptr<Gemm> create_blas_gemm(const SharedLibrary& library);
}  // namespace blas

}  // namespace gpuvet
