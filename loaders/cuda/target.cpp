#include "loaders/cuda/target.h"

#include <fmt/format.h>

#include "core/text.h"
#include "loaders/cuda/cublas_gemm.h"
#include "loaders/cuda/driver_problems.h"
#include "loaders/cuda/nvml.h"
#include "loaders/cuda/nvml_monitor.h"
#include "loaders/cuda/specs.h"
#include "loaders/cuda/toolkit.h"
#include "loaders/device_roster.h"
#include "loaders/vendor_device.h"

namespace gpuvet {
namespace cuda {
namespace {

DeviceInfo describe_by_runtime(const RuntimeApi& api, int index) {
  const DeviceProperties properties = ask(api, api.device_properties, index);
  const int major = ask(api, api.device_attribute, RuntimeApi::capability_major, index);
  const int minor = ask(api, api.device_attribute, RuntimeApi::capability_minor, index);
  return {.index = index,
          .kind = DeviceKind::gpu,
          .name = field_text(properties.name),
          .uuid = "GPU-" + format_uuid(properties.uuid),
          .architecture = fmt::format("sm_{}{}", major, minor),
          .memory_bytes = properties.total_memory};
}

class RuntimeDevice final : public VendorDevice<RuntimeApi> {
 public:
  RuntimeDevice(const RuntimeApi& api, int index) : VendorDevice(api), index_(index) {
    make_current();
  }

  void make_current() override { checked(api(), api().set_device, index_); }

 private:
  int index_;
};

class CublasBackend final : public Backend {
 public:
  // cuBLAS comes last: without a GPU, that saves mapping half a gigabyte.
  explicit CublasBackend(const LoadContext& context)
      : context_(context),
        driver_(context),
        runtime_(load_runtime(context, driver_.cuda_version())),
        devices_(start_runtime(runtime_, driver_, context),
                 [&](int index) { return describe_by_runtime(runtime_.api, index); }),
        cublas_(load_cublas(context, driver_.cuda_version(), runtime_.found)),
        kernel_driver_(kernel_driver(context)) {}

  std::vector<Rig> rigs() const override {
    Stack stack{.simulated = driver_.simulated() || runtime_.simulated() || cublas_.simulated(),
                .kernel_driver = kernel_driver_,
                .libraries = {cublas_.info, runtime_.info, driver_.info}};
    if (cublas_.lt) {
      stack.libraries.push_back(*cublas_.lt);
    }
    return devices_.rigs(stack);
  }

  std::unique_ptr<Device> open_device(int index) override {
    devices_.check(index);
    return std::make_unique<RuntimeDevice>(runtime_.api, index);
  }

  std::unique_ptr<Gemm> create_gemm(const GemmSite& site) override {
    return create_cublas_gemm(cublas_.api, site.stream);
  }

  std::unique_ptr<Monitor> open_monitor(int index) override {
    return open_nvml_monitor(driver_, index, context_);
  }

  std::unique_ptr<KernelDevice> open_kernel_device(int index) override {
    return driver_.open_device(index);
  }

  std::unique_ptr<Compiler> load_compiler() override {
    return load_nvrtc(context_, driver_.cuda_version());
  }

  std::pair<ApiDevice, std::vector<ApiDevice>> ask_driver_and_monitor(int index) override {
    std::vector<ApiDevice> gpus = monitored_gpus(context_);
    return {driver_.describe_device(index), std::move(gpus)};
  }

  // CUDA 13's release notes drop Maxwell, Pascal and Volta.
  std::optional<Problem> suspect_kernels(const DeviceInfo& device) const override {
    if (!device.architecture.empty() && version_less(device.architecture, "sm_75") &&
        !version_less(cublas_.info.version, "13")) {
      return cublas_.blame({problem_code::no_kernels_for_arch,
                            fmt::format("cuBLAS {} has no kernels for {}, only for sm_75 and later",
                                        cublas_.info.version, device.architecture),
                            "name a toolkit of CUDA 12: --target cublas@FOLDER"});
    }
    return std::nullopt;
  }

 private:
  const LoadContext& context_;
  Driver driver_;
  Bound<RuntimeApi> runtime_;
  DeviceRoster devices_;
  Cublas cublas_;
  std::string kernel_driver_;
};

}  // namespace
}  // namespace cuda

Target cublas_target() {
  return {.name = "cublas",
          .platform = Platform::cuda,
          .libraries = {cuda::driver_spec(), cuda::runtime_spec(), cuda::cublas_spec()},
          .device_nodes = cuda::device_nodes(),
          .variable_prefixes = {"CUBLAS", "NVIDIA_TF32_", "CUDA_MODULE_", "CUDA_LAUNCH_"},
          .load = [](const LoadContext& context) {
            pinned_copy(cuda::cublas_spec(), context);  // A bad pin matters more than a bad driver.
            return std::make_unique<cuda::CublasBackend>(context);
          }};
}

}  // namespace gpuvet
