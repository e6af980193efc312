#include "loaders/cuda/specs.h"

#include "core/lists.h"
#include "loaders/cuda/api/cublaslt_api.h"
#include "loaders/cuda/api/cudart_api.h"
#include "loaders/cuda/api/driver_api.h"
#include "loaders/cuda/api/nvml_api.h"
#include "loaders/cuda/api/nvrtc_api.h"

namespace gpuvet::cuda {
namespace {

constexpr const char* driver_hint =
    "install the NVIDIA driver (in a container, start it with its GPUs passed in)";

/// Never a toolkit's: its `stubs` and `compat` folders hold drivers that programs do not get.
InstallRoots driver_roots() {
  return {.folders = {"/usr/lib/wsl/lib",
                      "/usr/lib/aarch64-linux-gnu/nvidia",  // Jetson, like the next.
                      "/usr/lib/aarch64-linux-gnu/tegra",
                      "/usr/local/nvidia/lib64",  // Mounted into containers, like the next two.
                      "/usr/local/nvidia/lib", "/.singularity.d/libs",
                      "/run/opengl-driver/lib"}};  // NixOS
}

}  // namespace

std::vector<std::string> launch_variables(std::vector<std::string> others) {
  append_all(others, {"CUDA_MODULE_", "CUDA_LAUNCH_", "CUDA_DEVICE_MAX_", "CUDA_FORCE_PTX_JIT",
                      "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "CUDA_AUTO_BOOST"});
  return others;
}

InstallRoots toolkit_roots() {
  return {.variables = {"CUDA_HOME", "CUDA_PATH"},
          .patterns = {"/usr/local/cuda*", "/opt/cuda"},
          .wheel_folders = "nvidia/*/lib",
          .off_switch = "CUDA_PATH"};
}

LibrarySpec driver_spec() {
  return {"CUDA driver API", "libcuda",      driver_roots(), {required_symbols<DriverApi>()},
          driver_hint,       "libcuda.so.1", Platform::cuda};
}

LibrarySpec nvml_spec() {
  return {"NVML",      "libnvidia-ml",     driver_roots(), {required_symbols<NvmlApi>()},
          driver_hint, "libnvidia-ml.so.1"};
}

LibrarySpec runtime_spec() {
  return {"CUDA runtime",
          "libcudart",
          toolkit_roots(),
          {required_symbols<RuntimeApi>()},
          "install the runtime of CUDA 11 or later"};
}

LibrarySpec cublas_spec() {
  return {"cuBLAS",
          "libcublas",
          toolkit_roots(),
          {required_symbols<CublasApi>()},
          "install cuBLAS 11 or later"};
}

LibrarySpec cublaslt_spec() {
  return {"cuBLASLt",
          "libcublasLt",
          toolkit_roots(),
          {required_symbols<CublasLtApi>()},
          "install cuBLAS 11 or later"};
}

LibrarySpec nvrtc_spec() {
  return {"NVRTC",
          "libnvrtc",
          toolkit_roots(),
          {required_symbols<NvrtcApi>()},
          "install NVRTC 11 or later"};
}

LibrarySpec cublas_companion_spec(const std::string& soname) {
  return {"cuBLASLt", "libcublasLt", toolkit_roots(), {{}}, "reinstall cuBLAS", soname};
}

LibrarySpec nvrtc_builtins_spec(const std::string& soname) {
  return {
      "NVRTC's builtins", "libnvrtc-builtins", toolkit_roots(), {{}}, "reinstall NVRTC", soname};
}

}  // namespace gpuvet::cuda
