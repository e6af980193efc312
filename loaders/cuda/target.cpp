#include "loaders/cuda/target.h"

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/common/device_roster.h"
#include "loaders/common/vendor_device.h"
#include "loaders/cuda/cublas_gemm.h"
#include "loaders/cuda/cublaslt_gemm.h"
#include "loaders/cuda/driver_problems.h"
#include "loaders/cuda/nvml.h"
#include "loaders/cuda/nvml_monitor.h"
#include "loaders/cuda/specs.h"
#include "loaders/cuda/toolkit.h"

namespace gpuvet {
namespace cuda {
namespace {

DeviceInfo describe_by_runtime(const RuntimeApi& api, int index) {
  const DeviceProperties properties = ask(api, api.device_properties, index);
  const int major = ask(api, api.device_attribute, RuntimeApi::capability_major, index);
  const int minor = ask(api, api.device_attribute, RuntimeApi::capability_minor, index);
  const DeviceInfo device{
      .index = index,
      .kind = DeviceKind::gpu,
      .name = field_text(properties.name),
      .uuid = "GPU-" + format_uuid(properties.uuid),
      .architecture = fmt::format("sm_{}{}", major, minor),
      .memory_bytes = properties.total_memory,
      .multiprocessors = ask(api, api.device_attribute, RuntimeApi::multiprocessors, index)};
  return with_placement(device, api, index);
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

/// A library on the CUDA runtime. That library is loaded last: without a GPU, this saves mapping
/// half a gigabyte.
class RuntimeBackend : public Backend {
 public:
  std::vector<DeviceStack> device_stacks() const final {
    Stack stack{.simulated = driver_.simulated() || runtime_.simulated() || library().simulated(),
                .kernel_driver = kernel_driver(context_),
                .libraries = {library().info, runtime_.info, driver_.info}};
    if (const std::optional<LibraryInfo> other = companion()) {
      stack.libraries.push_back(*other);
    }
    return devices_.device_stacks(stack);
  }

  std::unique_ptr<Device> open_device(int index) final {
    devices_.check(index);
    return std::make_unique<RuntimeDevice>(runtime_.api, index);
  }

  std::unique_ptr<Monitor> open_monitor(int index) final {
    return open_nvml_monitor(driver_, index, context_);
  }

  std::unique_ptr<KernelDevice> open_kernel_device(int index) final {
    return driver_.open_device(index);
  }

  int cuda_version() const final { return driver_.cuda_version(); }

  std::unique_ptr<Compiler> load_compiler() final {
    return load_nvrtc(context_, driver_.cuda_version());
  }

  std::pair<ApiDevice, std::vector<ApiDevice>> ask_driver_and_monitor(int index) final {
    std::vector<ApiDevice> gpus = monitored_gpus(context_);
    return {driver_.describe_device(index), std::move(gpus)};
  }

  // CUDA 13's release notes drop Maxwell, Pascal and Volta.
  std::optional<Diagnostic> suspect_kernels(const DeviceInfo& device) const final {
    const LibraryInfo& info = library().info;
    if (!device.architecture.empty() && version_less(device.architecture, "sm_75") &&
        !version_less(info.version, "13")) {
      return library().blame(
          {diagnostic_code::no_kernels_for_arch,
           fmt::format("{} {} has no kernels for {}, only for sm_75 and later", info.name,
                       info.version, device.architecture),
           fmt::format("name a toolkit of CUDA 12: --target {}@FOLDER", to_lower(info.name))});
    }
    return std::nullopt;
  }

 protected:
  explicit RuntimeBackend(const LoadContext& context)
      : context_(context),
        driver_(context),
        runtime_(load_runtime(context, driver_.cuda_version())),
        devices_(start_runtime(runtime_, driver_, context),
                 [&](int index) { return describe_by_runtime(runtime_.api, index); }) {}

  template <class Load>
  auto load_on_runtime(Load load) const {
    return load(context_, driver_.cuda_version(), runtime_.found);
  }
  const DeviceRoster& devices() const { return devices_; }

 private:
  virtual const Library& library() const = 0;
  virtual std::optional<LibraryInfo> companion() const { return std::nullopt; }

  const LoadContext& context_;
  Driver driver_;
  Bound<RuntimeApi> runtime_;
  DeviceRoster devices_;
};

class CublasBackend final : public RuntimeBackend {
 public:
  explicit CublasBackend(const LoadContext& context)
      : RuntimeBackend(context), cublas_(load_on_runtime(load_cublas)) {}

  std::unique_ptr<Gemm> create_gemm(const GemmSite& site) override {
    return create_cublas_gemm(cublas_, site.stream, devices().check(site.index).architecture);
  }

 private:
  const Library& library() const override { return cublas_; }
  std::optional<LibraryInfo> companion() const override { return cublas_.lt; }

  Cublas cublas_;
};

class CublasLtBackend final : public RuntimeBackend {
 public:
  explicit CublasLtBackend(const LoadContext& context)
      : RuntimeBackend(context), lt_(load_on_runtime(load_cublaslt)) {}

  std::unique_ptr<Gemm> create_gemm(const GemmSite& site) override {
    return create_cublaslt_gemm(lt_, site, devices().check(site.index).architecture);
  }

 private:
  const Library& library() const override { return lt_; }

  Bound<CublasLtApi> lt_;
};

template <class LibraryBackend>
Target runtime_target(const LibrarySpec& spec) {
  return {.name = to_lower(spec.name),
          .platform = Platform::cuda,
          .is_lt = std::is_same_v<LibraryBackend, CublasLtBackend>,
          .libraries = {driver_spec(), runtime_spec(), spec},
          .device_nodes = device_nodes(),
          .variable_prefixes = launch_variables({"CUBLAS", "NVIDIA_TF32_"}),
          .load = [spec](const LoadContext& context) {
            pinned_copy(spec, context);  // A bad pin matters more than a bad driver.
            return std::make_unique<LibraryBackend>(context);
          }};
}

}  // namespace
}  // namespace cuda

Target cublas_target() {
  return cuda::runtime_target<cuda::CublasBackend>(cuda::cublas_spec());
}

Target cublaslt_target() {
  return cuda::runtime_target<cuda::CublasLtBackend>(cuda::cublaslt_spec());
}

}  // namespace gpuvet
