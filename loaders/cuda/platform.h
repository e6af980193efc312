#pragma once

// The parts that platform.cpp assembles into the CUDA descriptor.

#include "loaders/api/platform_descriptor.h"
#include "loaders/common/gpu_backend.h"
#include "loaders/cuda/api/cublaslt_api.h"

namespace gpuvet::cuda {

std::vector<VendorApi> vendor_apis();

std::unique_ptr<GpuBackend> load_driver_backend(const LoadContext& context, const fs::path& pin);
std::unique_ptr<Backend> load_cublas_backend(const LoadContext& context);
std::unique_ptr<Backend> load_cublaslt_backend(const LoadContext& context);

std::unique_ptr<Gemm> make_gemm(const Bound<CublasApi>& library, const DeviceSite& site,
                                const std::string& architecture);
std::unique_ptr<Gemm> make_gemm(const Bound<CublasLtApi>& library, const DeviceSite& site,
                                const std::string& architecture);

}  // namespace gpuvet::cuda
