#pragma once

#include "loaders/api/gemm.h"
#include "loaders/discovery/library.h"
#include "loaders/rocm/api/rocblas_api.h"

namespace gpuvet::rocm {

std::unique_ptr<Gemm> create_rocblas_gemm(const Bound<RocblasApi>& library, Stream& stream,
                                          const std::string& architecture);

}  // namespace gpuvet::rocm
