#include "kernels/compile/image_provider.h"
#include "kernels/targets/kernel_backend.h"
#include "kernels/targets/targets.h"
#include "loaders/common/gpu_backend.h"

namespace gpuvet {
namespace kernels {
namespace {

/// Runs gpuvet's kernels on a driver that loads compiled images, such as CUDA's or HIP's.
class ModuleBackend final : public KernelBackend {
 public:
  ModuleBackend(Platform platform, const LoadContext& pinned)
      : platform_(platform),
        context_(pinned.without_pin()),
        driver_(descriptor_of(platform).kernels.load_driver(context_, pinned.pin)),
        provider_(Toolchain(platform, context_, driver_->driver_version()),
                  image_settings(context_)) {}

  std::vector<DeviceStack> device_stacks() const override {
    std::vector<DeviceStack> all = driver_->device_stacks();
    for (auto& [device, stack] : all) {
      stack.libraries.insert(stack.libraries.begin(),
                             describe_kernels(gpu_processor(platform_, device.architecture)));
    }
    return all;
  }

  std::unique_ptr<Device> open_device(int index) override { return driver_->open_device(index); }
  std::unique_ptr<Monitor> open_monitor(int index) override { return driver_->open_monitor(index); }
  std::unique_ptr<Compiler> load_compiler() override { return driver_->load_compiler(); }
  int driver_version() const override { return driver_->driver_version(); }

  std::unique_ptr<KernelDevice> open_kernel_device(int index) override {
    return driver_->open_kernel_device(index);
  }

  std::pair<ApiDevice, std::vector<ApiDevice>> query_driver_and_monitor(int index) override {
    return driver_->query_driver_and_monitor(index);
  }

  Processor processor(int index) const override {
    const std::string& architecture = driver_->checked_device(index).architecture;
    if (architecture.empty()) {
      throw LoadError({diagnostic_code::no_kernels_for_arch,
                       "neither HIP, rocminfo nor hipInfo names the device's architecture",
                       "install rocminfo, or a newer HIP"});
    }
    return gpu_processor(platform_, architecture);
  }

  LoadedKernel load(const KernelSpec& spec, const DeviceSite& site) override {
    return load_image(spec, site).first;
  }

  std::pair<LoadedKernel, std::string> load_image(const KernelSpec& spec,
                                                  const DeviceSite& site) override {
    return load_for(processor(site.index).architecture, spec, site, nullptr);
  }

  // This tests the driver's compiler, so the only acceptable failure is PTX that is too new for it.
  std::pair<LoadedKernel, std::string> load_ptx(const KernelSpec& spec,
                                                const DeviceSite& site) override {
    const std::optional<int> too_new = descriptor_of(platform_).kernels.ptx_too_new_status;
    if (!too_new) {
      return KernelBackend::load_ptx(spec, site);
    }
    bool was_too_new = false;
    try {
      return load_for(
          "compute_" + processor(site.index).architecture.substr(3), spec, site,
          [&](const VendorError& error) { return was_too_new = error.status() == too_new; });
    } catch (const LoadError& error) {
      if (was_too_new) {
        throw NotApplicable("all available PTX is newer than the driver");
      }
      rethrow_as_case_error(error);
    }
  }

 private:
  std::pair<LoadedKernel, std::string> load_for(const std::string& architecture,
                                                const KernelSpec& spec, const DeviceSite& site,
                                                const RetryFilter& may_retry) {
    context_.announce(LoadStep::initialise, "loading " + spec.name);
    auto [loaded, image] =
        load_compiled(provider_, code_device(site), spec, architecture, may_retry);
    if (!loaded.record.registers) {  // The compiler's log had no resource usage.
      const KernelAttributes attributes = loaded.kernel->attributes();
      loaded.record.registers = attributes.registers;
      loaded.record.shared_bytes = attributes.static_shared_bytes;
    }
    context_.report_kernel(loaded.record);
    return {std::move(loaded), std::move(image)};
  }

  Platform platform_;
  LoadContext context_;
  std::unique_ptr<GpuBackend> driver_;
  ImageProvider provider_;
};

}  // namespace
}  // namespace kernels

std::vector<Target> tile_targets() {
  std::vector<Target> targets{tile_opencl_target()};
  for (const auto& [platform, name] : names_of(Platform{})) {
    if (descriptor_of(platform).loads_images()) {
      Target& target = targets.emplace_back(descriptor_of(platform).kernels.target);
      target.platform = platform;
      target.own_kernels = true;
      target.load = [id = platform](const LoadContext& context) {
        kernels::disable_vendor_cache(id);
        return std::make_unique<kernels::ModuleBackend>(id, context);
      };
    }
  }
  return targets;
}

}  // namespace gpuvet
