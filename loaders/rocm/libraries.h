#pragma once

// Loads the ROCm libraries that match a HIP. All of these throw LoadError or VendorError.

#include <memory>
#include <optional>

#include "loaders/api/compiler.h"
#include "loaders/rocm/api/hipblaslt_api.h"
#include "loaders/rocm/api/hiprtc_api.h"
#include "loaders/rocm/api/rocblas_api.h"

namespace gpuvet::rocm {

/// Precondition of both: `hip` is loaded, so that the library binds to it.
Bound<RocblasApi> load_rocblas(const LoadContext& context, const Library& hip);
Bound<HipblasLtApi> load_hipblaslt(const LoadContext& context, const Library& hip);

/// The hipBLASLt that rocBLAS is linked to, if any. rocBLAS hands it the GEMMs of gfx12, and of
/// more architectures with each release.
std::optional<LibraryInfo> linked_hipblaslt(const Library& rocblas);

std::unique_ptr<VendorCompiler<HiprtcApi>> load_hiprtc(const LoadContext& context);

/// Returns `no-kernels-for-arch` if the kernel folder of rocBLAS or hipBLASLt has no files for the
/// architecture. On an Instinct GPU, a folder with no kernels at all is a `missing-dependency`.
std::optional<Diagnostic> check_tensile_files(const Library& blas, const std::string& architecture,
                                              const LoadContext& context);

}  // namespace gpuvet::rocm
