#include "loaders/rocm/target.h"

#include "core/text/text.h"
#include "loaders/common/device_roster.h"
#include "loaders/rocm/hipblaslt_gemm.h"
#include "loaders/rocm/libraries.h"
#include "loaders/rocm/rocblas_gemm.h"
#include "loaders/rocm/smi.h"
#include "loaders/rocm/specs.h"
#include "loaders/rocm/tensile_files.h"

namespace gpuvet {
namespace rocm {
namespace {

/// A library on HIP.
class HipBackend : public Backend {
 public:
  std::vector<DeviceStack> device_stacks() const final {
    Stack stack{.simulated = hip_.simulated() || library().simulated(),
                .kernel_driver = kernel_driver(context_),
                .libraries = {library().info, hip_.info}};
    if (const std::optional<LibraryInfo> other = companion()) {
      stack.libraries.push_back(*other);
    }
    return devices_.device_stacks(stack);
  }

  std::unique_ptr<Device> open_device(int index) final {
    devices_.check(index);
    return hip_.open_device(index);
  }

  std::unique_ptr<Monitor> open_monitor(int index) final {
    return open_smi_monitor(hip_, index, context_);
  }

  std::unique_ptr<KernelDevice> open_kernel_device(int index) final {
    return hip_.open_device(index);
  }

  std::unique_ptr<Compiler> load_compiler() final { return load_hiprtc(context_); }

  std::optional<Diagnostic> suspect_kernels(const DeviceInfo& device) const final {
    return check_tensile_files(library(), device.architecture, context_);
  }

 protected:
  explicit HipBackend(const LoadContext& context)
      : context_(context),
        hip_(context),
        devices_(hip_.start(), [&](int index) { return hip_.device_info(index); }) {}

  const Hip& hip() const { return hip_; }
  const DeviceRoster& devices() const { return devices_; }

 private:
  virtual const Library& library() const = 0;
  virtual std::optional<LibraryInfo> companion() const { return std::nullopt; }

  const LoadContext& context_;
  Hip hip_;
  DeviceRoster devices_;
};

class RocblasBackend final : public HipBackend {
 public:
  explicit RocblasBackend(const LoadContext& context)
      : HipBackend(context), rocblas_(load_rocblas(context, hip())) {
    rocblas_.info.build = "atomics off";
  }

  std::unique_ptr<Gemm> create_gemm(const GemmSite& site) override {
    return create_rocblas_gemm(rocblas_, site.stream, devices().check(site.index).architecture);
  }

 private:
  const Library& library() const override { return rocblas_; }
  std::optional<LibraryInfo> companion() const override { return hipblaslt_under(rocblas_); }

  Bound<RocblasApi> rocblas_;
};

class HipblasLtBackend final : public HipBackend {
 public:
  explicit HipblasLtBackend(const LoadContext& context)
      : HipBackend(context), lt_(load_hipblaslt(context, hip())) {}

  std::unique_ptr<Gemm> create_gemm(const GemmSite& site) override {
    return create_hipblaslt_gemm(lt_.api, site, devices().check(site.index).architecture,
                                 hip().info.version);
  }

 private:
  const Library& library() const override { return lt_; }

  Bound<HipblasLtApi> lt_;
};

template <class LibraryBackend>
Target hip_target(const LibrarySpec& spec) {
  return {
      .name = to_lower(spec.name),
      .platform = Platform::rocm,
      .is_lt = std::is_same_v<LibraryBackend, HipblasLtBackend>,
      .libraries = {hip_spec(), spec},
      .device_nodes = device_nodes(),
      .variable_prefixes = launch_variables({"ROCBLAS_", "HIPBLASLT_", "TENSILE_"}),
      .load = [](const LoadContext& context) { return std::make_unique<LibraryBackend>(context); }};
}

}  // namespace
}  // namespace rocm

Target rocblas_target() {
  return rocm::hip_target<rocm::RocblasBackend>(rocm::rocblas_spec());
}

Target hipblaslt_target() {
  return rocm::hip_target<rocm::HipblasLtBackend>(rocm::hipblaslt_spec());
}

}  // namespace gpuvet
