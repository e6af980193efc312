#include "loaders/cuda/specs.h"

#include "loaders/cuda/api/cublaslt_api.h"
#include "loaders/cuda/api/cudart_api.h"
#include "loaders/cuda/api/driver_api.h"
#include "loaders/cuda/api/nvml_api.h"
#include "loaders/cuda/api/nvrtc_api.h"

namespace gpuvet::cuda {
namespace {

/// The driver's own libraries. Toolkit folders are not searched: their `stubs` and `compat` folders
/// hold drivers that programs do not load.
template <class Api>
LibrarySpec driver_library(const char* name, const std::string& stem,
                           std::optional<Platform> driver_of = {}) {
  const InstallRoots roots{.folders = {"/usr/lib/wsl/lib",  // WSL
                                       "/usr/lib/aarch64-linux-gnu/nvidia",
                                       "/usr/lib/aarch64-linux-gnu/tegra",  // Jetson
                                       "/usr/local/nvidia/lib64", "/usr/local/nvidia/lib",
                                       "/.singularity.d/libs",      // Containers
                                       "/run/opengl-driver/lib"}};  // NixOS
  return {name,
          stem,
          roots,
          {required_symbols<Api>()},
          "install the NVIDIA driver (in a container, start it with its GPUs passed in)",
          stem + ".so.1",
          driver_of};
}

template <class Api>
LibrarySpec toolkit_library(const char* name, const char* stem, const std::string& package) {
  return {name,
          stem,
          toolkit_roots(),
          {required_symbols<Api>()},
          "install " + package + " 11 or later"};
}

}  // namespace

InstallRoots toolkit_roots() {
  return {.variables = {"CUDA_HOME", "CUDA_PATH"},
          .patterns = {"/usr/local/cuda*", "/opt/cuda"},
          .wheel_folders = "nvidia/*/lib",
          .off_switch = "CUDA_PATH"};
}

LibrarySpec driver_spec() {
  return driver_library<DriverApi>("CUDA driver API", "libcuda", Platform::cuda);
}

LibrarySpec nvml_spec() {
  return driver_library<NvmlApi>("NVML", "libnvidia-ml");
}

LibrarySpec runtime_spec() {
  return toolkit_library<RuntimeApi>("CUDA runtime", "libcudart", "the runtime of CUDA");
}

LibrarySpec cublas_spec() {
  return toolkit_library<CublasApi>("cuBLAS", "libcublas", "cuBLAS");
}

LibrarySpec cublaslt_spec() {
  return toolkit_library<CublasLtApi>("cuBLASLt", "libcublasLt", "cuBLAS");
}

LibrarySpec nvrtc_spec() {
  return toolkit_library<NvrtcApi>("NVRTC", "libnvrtc", "NVRTC");
}

}  // namespace gpuvet::cuda
