#pragma once

#include "loaders/cuda/cublaslt_api.h"
#include "loaders/target.h"

namespace gpuvet::cuda {

std::unique_ptr<Gemm> create_cublaslt_gemm(const Bound<CublasLtApi>& library, const GemmSite& site,
                                           const std::string& architecture);

}  // namespace gpuvet::cuda
