#pragma once

#include "loaders/api/target.h"
#include "loaders/cuda/api/cublaslt_api.h"

namespace gpuvet::cuda {

std::unique_ptr<Gemm> create_cublaslt_gemm(const Bound<CublasLtApi>& library, const GemmSite& site,
                                           const std::string& architecture);

}  // namespace gpuvet::cuda
