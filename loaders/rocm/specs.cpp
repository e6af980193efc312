#include "loaders/rocm/specs.h"

#include "core/lists.h"
#include "loaders/rocm/api/hip_api.h"
#include "loaders/rocm/api/hipblaslt_api.h"
#include "loaders/rocm/api/hiprtc_api.h"
#include "loaders/rocm/api/rocblas_api.h"
#include "loaders/rocm/api/smi_api.h"

namespace gpuvet::rocm {

std::vector<std::string> launch_variables(std::vector<std::string> others) {
  append_all(others, {"HSA_", "HIP_LAUNCH_", "HIP_FORCE_DEV_KERNARG", "AMD_SERIALIZE_",
                      "AMD_DIRECT_DISPATCH", "AMD_OPT_FLUSH", "GPU_MAX_HW_QUEUES", "ROC_"});
  return others;
}

InstallRoots rocm_roots() {
  return {.variables = {"ROCM_PATH", "HIP_PATH"},
          .patterns = {"/opt/rocm*"},
          .wheel_folders = "_rocm_sdk_*/lib"};
}

LibrarySpec hip_spec() {
  return {.name = "HIP",
          .stem = "libamdhip64",
          .roots = rocm_roots(),
          .interfaces = {required_symbols<HipApi>()},
          .install_hint = "install the HIP runtime of ROCm 5 or later",
          .driver_of = Platform::rocm};
}

LibrarySpec hiprtc_spec() {
  return {"hipRTC",
          "libhiprtc",
          rocm_roots(),
          {required_symbols<HiprtcApi>()},
          "install hipRTC from ROCm 5 or later"};
}

LibrarySpec rocblas_spec() {
  return {"rocBLAS",
          "librocblas",
          rocm_roots(),
          {required_symbols<RocblasApi>()},
          "install rocBLAS from ROCm 5 or later"};
}

LibrarySpec hipblaslt_spec() {
  return {"hipBLASLt",
          "libhipblaslt",
          rocm_roots(),
          {required_symbols<HipblasLtApi>()},
          "install hipBLASLt from ROCm 6 or later"};
}

LibrarySpec smi_spec() {
  return {"AMD SMI",
          "libamd_smi",
          rocm_roots(),
          {required_symbols<SmiApi>()},
          "install AMD SMI from ROCm 6 or later"};
}

}  // namespace gpuvet::rocm
