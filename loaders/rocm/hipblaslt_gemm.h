#pragma once

#include "loaders/api/target.h"
#include "loaders/rocm/api/hipblaslt_api.h"

namespace gpuvet::rocm {

std::unique_ptr<Gemm> create_hipblaslt_gemm(const HipblasLtApi& api, const GemmSite& site,
                                            const std::string& architecture,
                                            const std::string& hip_version);

}  // namespace gpuvet::rocm
