#pragma once

#include "loaders/api/gemm.h"
#include "loaders/opencl/clblast_api.h"

namespace gpuvet::opencl {

std::unique_ptr<Gemm> create_clblast_gemm(const ClblastApi& api, Stream& stream);

}  // namespace gpuvet::opencl
