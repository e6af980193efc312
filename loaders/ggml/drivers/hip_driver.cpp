#include <algorithm>

#include "loaders/ggml/drivers/vendor_driver.h"
#include "loaders/rocm/platform.h"
#include "loaders/rocm/specs.h"

namespace gpuvet::ggml {
namespace {

class HipDriver final : public VendorDriver {
 public:
  explicit HipDriver(LoadContext context) : context_(std::move(context)) {}

  // HIP is runtime and driver in one, so the copy to start is the one that the backend got.
  void start() override {
    const std::vector<LibraryInfo> hip = describe_mapped({{"HIP", "libamdhip64"}});
    if (!hip.empty() && context_.drivers.pin(Platform::rocm).empty()) {
      context_.drivers.pins[Platform::rocm] = fs::path(hip.front().path).parent_path();
      linked_hip_ = hip.front();
    }
    try {
      vendor_ = rocm::load_driver_backend(context_, "");
    } catch (const LoadError& error) {
      Diagnostic diagnostic = error.diagnostic();
      correct_origin(diagnostic.attempts);
      throw LoadError(diagnostic);
    }
    runtime_ = describe_mapped({{"rocBLAS", "librocblas"}, {"hipBLAS", "libhipblas"}});
  }

  void describe(std::vector<DeviceStack>& device_stacks) override {
    VendorDriver::describe(device_stacks);
    for (auto& [device, stack] : device_stacks) {
      LibraryInfo& hip = stack.libraries.back();
      correct_origin(hip.attempts);
      hip.origin = linked_hip_ ? linked_hip_->origin : hip.origin;
    }
  }

  // ggml does not list its HIP architectures, but it needs rocBLAS's kernels too.
  std::optional<Diagnostic> diagnose_missing_kernels(const DeviceInfo& device,
                                                     const Features& /*features*/) const override {
    const auto rocblas = std::ranges::find(runtime_, "rocBLAS", &LibraryInfo::name);
    if (rocblas == runtime_.end()) {
      return std::nullopt;
    }
    const Library library{SharedLibrary(rocblas->path), {rocblas->path}, *rocblas};
    return rocm::check_tensile_files(library, device.architecture, context_);
  }

 private:
  /// The user gave no --rocm-lib, so the report must not say so.
  void correct_origin(std::vector<Attempt>& attempts) const {
    if (linked_hip_ && !attempts.empty()) {
      attempts.resize(1);
      attempts.front().origin = linked_hip_->origin;
    }
  }

  LoadContext context_;
  std::optional<LibraryInfo> linked_hip_;
};

}  // namespace

std::unique_ptr<BackendDriver> make_hip_driver(const LoadContext& context) {
  return std::make_unique<HipDriver>(context);
}

}  // namespace gpuvet::ggml
