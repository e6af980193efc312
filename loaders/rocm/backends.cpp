#include "loaders/discovery/pinning.h"
#include "loaders/rocm/agents.h"
#include "loaders/rocm/platform.h"
#include "loaders/rocm/smi.h"

namespace gpuvet::rocm {
namespace {

/// HIP, AMD SMI and hipRTC, which every ROCm target offers.
class HipBackend : public GpuBackend {
 public:
  /// Starts HIP with no BLAS on top. Compiling kernels needs each device's architecture, so
  /// rocminfo supplies it if HIP does not.
  HipBackend(const LoadContext& context, const fs::path& pin) : context_(context), hip_(context) {
    check_pinned_file(pin, hip_);
    list_devices(hip_.start(), [&](int index) {
      DeviceInfo device = hip_.device_info(index);
      if (device.architecture.empty()) {
        device.architecture =
            query_architecture({.name = device.name, .uuid = device.uuid}, context);
      }
      return device;
    });
    set_stack(kernel_driver(context), {&hip_});
  }

  std::unique_ptr<KernelDevice> open_kernel_device(int index) final {
    return hip_.open_device(checked_device(index).index);
  }

  std::unique_ptr<Monitor> open_monitor(int index) final {
    return open_smi_monitor(hip_, index, context_);
  }

  std::unique_ptr<Compiler> load_compiler() final { return load_hiprtc(context_); }

 protected:
  explicit HipBackend(const LoadContext& context) : context_(context), hip_(context) {
    list_devices(hip_.start(), [&](int index) { return hip_.device_info(index); });
  }

  const LoadContext& context() const { return context_; }
  const Hip& hip() const { return hip_; }

 private:
  const LoadContext& context_;
  Hip hip_;
};

/// rocBLAS or hipBLASLt on HIP.
template <class Api>
class TensileBackend final : public HipBackend {
 public:
  TensileBackend(const LoadContext& context, auto load_blas)
      : HipBackend(context), blas_(load_blas(context, hip())) {
    if (is_rocblas) {
      blas_.info.build = "atomics off";
    }
    set_stack(kernel_driver(context), {&blas_, &hip()},
              is_rocblas ? linked_hipblaslt(blas_) : std::nullopt);
  }

  std::unique_ptr<Gemm> create_gemm(const DeviceSite& site) override {
    return make_gemm(blas_.api, site, checked_device(site.index).architecture,
                     is_rocblas ? blas_.info.version : hip().info.version);
  }

  std::optional<Diagnostic> diagnose_missing_kernels(const DeviceInfo& device) const override {
    return check_tensile_files(blas_, device.architecture, context());
  }

 private:
  static constexpr bool is_rocblas = std::is_same_v<Api, RocblasApi>;
  Bound<Api> blas_;
};

}  // namespace

std::unique_ptr<GpuBackend> load_driver_backend(const LoadContext& context, const fs::path& pin) {
  return std::make_unique<HipBackend>(context, pin);
}

std::unique_ptr<Backend> load_rocblas_backend(const LoadContext& context) {
  return std::make_unique<TensileBackend<RocblasApi>>(context, load_rocblas);
}

std::unique_ptr<Backend> load_hipblaslt_backend(const LoadContext& context) {
  return std::make_unique<TensileBackend<HipblasLtApi>>(context, load_hipblaslt);
}

}  // namespace gpuvet::rocm
