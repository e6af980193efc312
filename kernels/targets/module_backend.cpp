#include "kernels/targets/module_backend.h"

#include <fmt/format.h>

namespace gpuvet::kernels {

void check_pinned_file(const fs::path& pin, const Library& driver) {
  if (std::error_code ignored;
      fs::is_regular_file(pin, ignored) && !is_same_file(pin, driver.info.path)) {
    throw LoadError(driver.blame(
        {diagnostic_code::pin_failed,
         fmt::format("{} was named, but its folder gives {}", pin.string(), driver.info.path),
         "put each driver in a folder of its own"}));
  }
}

ModuleBackend::ModuleBackend(Platform platform, const LoadContext& context, Stack stack,
                             DeviceRoster devices, int driver_version)
    : platform_(platform),
      context_(context),
      stack_(std::move(stack)),
      devices_(std::move(devices)),
      supply_(Toolchain(platform, context, driver_version), supply_settings(context)) {}

std::vector<DeviceStack> ModuleBackend::device_stacks() const {
  std::vector<DeviceStack> device_stacks = devices_.device_stacks(stack_);
  for (auto& [device, stack] : device_stacks) {
    stack.libraries.insert(stack.libraries.begin(),
                           describe_kernels(gpu_processor(platform_, device.architecture)));
  }
  return device_stacks;
}

Processor ModuleBackend::processor(int index) const {
  const std::string& architecture = devices_.check(index).architecture;
  if (architecture.empty()) {
    throw LoadError({diagnostic_code::no_kernels_for_arch,
                     "neither HIP, rocminfo nor hipInfo names the device's architecture",
                     "install rocminfo, or a newer HIP"});
  }
  return gpu_processor(platform_, architecture);
}

std::pair<LoadedKernel, std::string> ModuleBackend::load_image(const KernelSpec& spec,
                                                               const GemmSite& site) {
  return load_for(processor(site.index).architecture, spec, site,
                  [](const VendorError& /*refusal*/) { return true; });
}

std::pair<LoadedKernel, std::string> ModuleBackend::load_for(
    const std::string& architecture, const KernelSpec& spec, const GemmSite& site,
    const std::function<bool(const VendorError&)>& worth_another_image) {
  context_.announce(LoadStep::initialise, "loading " + spec.name);
  LoadedKernel loaded;
  Supplied supplied = supply_.supply(
      spec, architecture, [&](const std::string& image) -> std::optional<std::string> {
        try {
          loaded.module = code_device(site).load_module(image);
          loaded.kernel = loaded.module->kernel(spec.name);  // A lazy driver judges it only now.
          return std::nullopt;
        } catch (const VendorError& error) {
          site.device.forget_errors();
          if (!worth_another_image(error)) {
            throw;
          }
          return error.what();
        }
      });
  loaded.record = std::move(supplied.record);
  if (!loaded.record.registers) {  // The compiler's log did not say.
    const KernelAttributes attributes = loaded.kernel->attributes();
    loaded.record.registers = attributes.registers;
    loaded.record.shared_bytes = attributes.static_shared_bytes;
  }
  context_.report_kernel(loaded.record);
  return {std::move(loaded), std::move(supplied.image.image)};
}

}  // namespace gpuvet::kernels
