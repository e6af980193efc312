#pragma once

// Loads CUDA toolkit libraries that are compatible with the driver and with each other.
// `driver_version` is Driver::cuda_version(), or 0 if there is no driver. All of these throw
// LoadError.

#include <memory>
#include <optional>

#include "loaders/api/compiler.h"
#include "loaders/cuda/api/cublaslt_api.h"
#include "loaders/cuda/api/cudart_api.h"
#include "loaders/cuda/api/nvrtc_api.h"
#include "loaders/cuda/driver.h"

namespace gpuvet::cuda {

/// Returns the copies of the CUDA runtime, best first. May be empty.
std::vector<LibraryCopy> find_runtimes(const LoadContext& context, int driver_version);

Bound<RuntimeApi> load_runtime(const LoadContext& context, int driver_version);

/// Starts the runtime and then the driver. Returns the device count, never 0.
int start_runtime(const Bound<RuntimeApi>& runtime, Driver& driver, const LoadContext& context);

struct Cublas : Bound<CublasApi> {
  using Bound::Bound;

  /// cuBLASLt, which holds most of its kernels.
  std::optional<LibraryInfo> lt;
};

Cublas load_cublas(const LoadContext& context, int driver_version,
                   const std::optional<Location>& runtime);

Bound<CublasLtApi> load_cublaslt(const LoadContext& context, int driver_version,
                                 const std::optional<Location>& runtime);

std::unique_ptr<VendorCompiler<NvrtcApi>> load_nvrtc(const LoadContext& context,
                                                     int driver_version);

/// Returns a `mixed-install` diagnostic if `cublas` is from a wheel and a Python program that loads
/// it would get another release's cuBLASLt. LD_LIBRARY_PATH overrides the wheel's RUNPATH.
std::optional<Diagnostic> check_wheel_pairing(const fs::path& cublas, const LoadContext& context);

}  // namespace gpuvet::cuda
