#pragma once

#include "loaders/cuda/cublas_api.h"
#include "loaders/gemm.h"
#include "loaders/library.h"

namespace gpuvet::cuda {

std::unique_ptr<Gemm> create_cublas_gemm(const Bound<CublasApi>& library, Stream& stream,
                                         const std::string& architecture);

}  // namespace gpuvet::cuda
