#pragma once

#include "loaders/rocm/hipblaslt_api.h"
#include "loaders/target.h"

namespace gpuvet::rocm {

std::unique_ptr<Gemm> create_hipblaslt_gemm(const HipblasLtApi& api, const GemmSite& site,
                                            const std::string& architecture,
                                            const std::string& hip_version);

}  // namespace gpuvet::rocm
