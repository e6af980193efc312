#pragma once

// The parts that platform.cpp assembles into the ROCm descriptor.

#include "loaders/api/platform_descriptor.h"
#include "loaders/common/gpu_backend.h"
#include "loaders/rocm/libraries.h"

namespace gpuvet::rocm {

std::vector<VendorApi> vendor_apis();

std::unique_ptr<GpuBackend> load_driver_backend(const LoadContext& context, const fs::path& pin);
std::unique_ptr<Backend> load_rocblas_backend(const LoadContext& context);
std::unique_ptr<Backend> load_hipblaslt_backend(const LoadContext& context);

/// `version` is as for required_types().
std::unique_ptr<Gemm> make_gemm(const RocblasApi& api, const DeviceSite& site,
                                const std::string& architecture, const std::string& version);
std::unique_ptr<Gemm> make_gemm(const HipblasLtApi& api, const DeviceSite& site,
                                const std::string& architecture, const std::string& version);

}  // namespace gpuvet::rocm
