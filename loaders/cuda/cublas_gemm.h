#pragma once

#include "loaders/api/gemm.h"
#include "loaders/cuda/api/cublas_api.h"
#include "loaders/discovery/library.h"

namespace gpuvet::cuda {

std::unique_ptr<Gemm> create_cublas_gemm(const Bound<CublasApi>& library, Stream& stream,
                                         const std::string& architecture);

}  // namespace gpuvet::cuda
