#pragma once

#include "loaders/gemm.h"
#include "loaders/library.h"
#include "loaders/rocm/rocblas_api.h"

namespace gpuvet::rocm {

std::unique_ptr<Gemm> create_rocblas_gemm(const Bound<RocblasApi>& library, Stream& stream,
                                          const std::string& architecture);

}  // namespace gpuvet::rocm
