#include "kernels/targets/module_backend.h"
#include "kernels/targets/targets.h"
#include "loaders/cuda/driver_problems.h"
#include "loaders/cuda/nvml.h"
#include "loaders/cuda/nvml_monitor.h"
#include "loaders/cuda/specs.h"
#include "loaders/cuda/toolkit.h"

namespace gpuvet {
namespace kernels {
namespace {

/// A base, so that it is ready before ModuleBackend and outlives it.
struct CudaStack {
  explicit CudaStack(const LoadContext& pinned) : unpinned(pinned.without_pin()), driver(unpinned) {
    check_pinned_file(pinned.pin, driver);
    device_count = driver.start();
  }

  LoadContext unpinned;
  cuda::Driver driver;
  int device_count = 0;
};

class TileCudaBackend final : CudaStack, public ModuleBackend {
 public:
  explicit TileCudaBackend(const LoadContext& pinned)
      : CudaStack(pinned),
        ModuleBackend(Platform::cuda, unpinned,
                      {driver.simulated(), cuda::kernel_driver(unpinned), {driver.info}},
                      {device_count, [&](int index) { return driver.device_info(index); }},
                      driver.cuda_version()) {}

  std::unique_ptr<Monitor> open_monitor(int index) override {
    return cuda::open_nvml_monitor(driver, index, unpinned);
  }

  std::unique_ptr<KernelDevice> open_kernel_device(int index) override {
    devices().check(index);
    return driver.open_device(index);
  }

  int cuda_version() const override { return driver.cuda_version(); }

  std::unique_ptr<Compiler> load_compiler() override {
    return cuda::load_nvrtc(unpinned, driver.cuda_version());
  }

  std::pair<ApiDevice, std::vector<ApiDevice>> ask_driver_and_monitor(int index) override {
    return {driver.describe_device(index), cuda::monitored_gpus(unpinned)};
  }

  // The driver's compiler is what is being tested, so only PTX that is too new for it is excused.
  std::pair<LoadedKernel, std::string> load_ptx(const KernelSpec& spec,
                                                const GemmSite& site) override {
    bool was_too_new = false;
    try {
      return load_for("compute_" + processor(site.index).architecture.substr(3), spec, site,
                      [&](const VendorError& error) {
                        return was_too_new = error.status() == cuda::DriverApi::ptx_too_new;
                      });
    } catch (const LoadError& error) {
      if (was_too_new) {
        throw NotApplicable("all the PTX at hand is newer than the driver");
      }
      rethrow_in_case(error);
    }
  }
};

}  // namespace
}  // namespace kernels

Target tile_cuda_target() {
  return {.name = "tile-cuda",
          .platform = Platform::cuda,
          .own_kernels = true,
          .libraries = {cuda::driver_spec()},
          .device_nodes = cuda::device_nodes(),
          .variable_prefixes = cuda::launch_variables(),
          .load = [](const LoadContext& context) {
            kernels::disable_cuda_cache();
            return std::make_unique<kernels::TileCudaBackend>(context);
          }};
}

}  // namespace gpuvet
