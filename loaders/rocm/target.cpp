#include "loaders/rocm/target.h"

#include "loaders/device_roster.h"
#include "loaders/rocm/hip.h"
#include "loaders/rocm/libraries.h"
#include "loaders/rocm/rocblas_gemm.h"
#include "loaders/rocm/specs.h"
#include "loaders/rocm/tensile_files.h"

namespace gpuvet {
namespace rocm {
namespace {

class RocblasBackend final : public Backend {
 public:
  explicit RocblasBackend(const LoadContext& context)
      : context_(context),
        hip_(context),
        devices_(hip_.start(),
                 [&](int index) { return as_device_info(hip_.describe_device(index)); }),
        rocblas_(load_rocblas(context, hip_)) {
    rocblas_.info.build = "atomics off";
  }

  std::vector<Rig> rigs() const override {
    return devices_.rigs({.simulated = hip_.simulated() || rocblas_.simulated(),
                          .kernel_driver = kernel_driver(context_),
                          .libraries = {rocblas_.info, hip_.info}});
  }

  std::unique_ptr<Device> open_device(int index) override {
    devices_.check(index);
    return hip_.open_device(index);
  }

  std::unique_ptr<Gemm> create_gemm(const GemmSite& site) override {
    return create_rocblas_gemm(rocblas_.api, site.stream);
  }

  std::unique_ptr<KernelDevice> open_kernel_device(int index) override {
    return hip_.open_device(index);
  }

  std::unique_ptr<Compiler> load_compiler() override { return load_hiprtc(context_); }

  std::optional<Problem> suspect_kernels(const DeviceInfo& device) const override {
    return check_tensile_files(rocblas_, device.architecture, context_);
  }

 private:
  const LoadContext& context_;
  Hip hip_;
  DeviceRoster devices_;
  Bound<RocblasApi> rocblas_;
};

}  // namespace
}  // namespace rocm

Target rocblas_target() {
  return {.name = "rocblas",
          .platform = Platform::rocm,
          .libraries = {rocm::hip_spec(), rocm::rocblas_spec()},
          .device_nodes = rocm::device_nodes(),
          .variable_prefixes = {"ROCBLAS_", "HIPBLASLT_", "TENSILE_", "HSA_", "HIP_LAUNCH_"},
          .load = [](const LoadContext& context) {
            return std::make_unique<rocm::RocblasBackend>(context);
          }};
}

}  // namespace gpuvet
