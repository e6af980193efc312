#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/cuda/driver.h"
#include "loaders/cuda/platform.h"
#include "loaders/discovery/library_file.h"
#include "loaders/ggml/drivers/vendor_driver.h"

namespace gpuvet::ggml {
namespace {

/// Returns 86 for sm_86, or 0 for a GPU that could not be described.
std::int64_t compute_capability(const DeviceInfo& device) {
  return parse_integer(replace_all(device.architecture, "sm_", "")).value_or(0);
}

/// The major version of the CUDA that the backend was built with, or 0 if it is linked statically.
std::int64_t toolkit_major(const LibraryCopy& build) {
  return major_in_name(needed_name(build.path, "libcudart")).value_or(0);
}

class CudaDriver final : public VendorDriver {
 public:
  explicit CudaDriver(const LoadContext& context) : context_(context) {}

  // The driver is started first, which saves mapping a gigabyte on a machine with no GPU.
  void prepare(std::vector<LibraryCopy>& builds) override {
    std::ranges::stable_sort(builds, std::greater{}, toolkit_major);
    prefer_builds_for(cuda::Driver(context_), builds);
    vendor_ = cuda::load_driver_backend(context_, "");
    prefer_builds_for(vendor_->device_stacks(), builds);
  }

  void start() override {
    runtime_ = describe_mapped(
        {{"cuBLAS", "libcublas"}, {"cuBLASLt", "libcublasLt"}, {"CUDA runtime", "libcudart"}});
  }

  // A cubin runs on later minor versions. Any other GPU needs PTX, which the list does not show.
  std::optional<Diagnostic> diagnose_missing_kernels(const DeviceInfo& device,
                                                     const Features& features) const override {
    const auto list = std::ranges::find(features, "ARCHS", &Features::value_type::first);
    const std::int64_t own = compute_capability(device);
    if (list == features.end() ||
        std::ranges::any_of(split(list->second, ','), [&](const std::string& entry) {
          const std::int64_t built = parse_integer(trim(entry)).value_or(0) / 10;
          return built / 10 == own / 10 && built <= own;
        })) {
      return std::nullopt;
    }
    return Diagnostic{diagnostic_code::no_kernels_for_arch,
                      fmt::format("ggml-cuda has no kernels for {}: it was built for {}",
                                  device.architecture, list->second),
                      fmt::format("build ggml with -DCMAKE_CUDA_ARCHITECTURES={}", own)};
  }

 private:
  /// Within a major version, any toolkit runs on any driver.
  static void prefer_builds_for(const cuda::Driver& driver, std::vector<LibraryCopy>& builds) {
    demote(builds, driver.cuda_version() / 1000 + 1, "newer than the driver supports");
    if (const LibraryCopy& best = builds.front(); !best.conflict.empty()) {
      throw LoadError({diagnostic_code::driver_too_old,
                       fmt::format("the driver supports CUDA {}, but {} was built with CUDA {}",
                                   driver.info.version, best.path.string(), toolkit_major(best)),
                       fmt::format("upgrade the driver, or install a build for CUDA {}",
                                   driver.cuda_version() / 1000),
                       {"driver  " + driver.info.path}});
    }
  }

  static void prefer_builds_for(const std::vector<DeviceStack>& gpus,
                                std::vector<LibraryCopy>& builds) {
    constexpr std::int64_t oldest_in_cuda_13 = 75;
    if (std::ranges::any_of(gpus, [](const DeviceStack& gpu) {
          const std::int64_t capability = compute_capability(gpu.device);
          return capability > 0 && capability < oldest_in_cuda_13;
        })) {
      demote(builds, 13, "its CUDA has dropped one of the GPUs");
    }
  }

  /// Moves the builds for CUDA `major` and later to the end.
  static void demote(std::vector<LibraryCopy>& builds, std::int64_t major, const char* conflict) {
    for (LibraryCopy& build : builds) {
      if (build.conflict.empty() && toolkit_major(build) >= major) {
        build.conflict = conflict;
      }
    }
    std::ranges::stable_sort(builds, {}, [](auto& build) { return !build.conflict.empty(); });
  }

  const LoadContext& context_;
};

}  // namespace

std::unique_ptr<BackendDriver> make_cuda_driver(const LoadContext& context) {
  return std::make_unique<CudaDriver>(context);
}

}  // namespace gpuvet::ggml
