#include "core/text/text.h"
#include "kernels/compile/image_provider.h"
#include "worker/operands/operands.h"

namespace gpuvet {
namespace {

std::unique_ptr<Operands> load_on_device(const DeviceContext& device_context, Platform platform,
                                         const std::string& architecture,
                                         const LoadContext& context) {
  Backend& backend = device_context.backend();
  const DeviceSite site = device_context.site();
  // The CUDA runtime's device cannot load modules. The driver API's can, and shares its context.
  std::unique_ptr<CodeDevice> owner;
  auto* device = dynamic_cast<CodeDevice*>(&site.device);
  if (device == nullptr) {
    owner = backend.open_kernel_device(site.index);
    device = owner.get();
  }
  std::optional<kernels::ImageProvider> provider;
  if (descriptor_of(platform).loads_images()) {
    provider.emplace(kernels::Toolchain(platform, context, backend.driver_version()),
                     kernels::image_settings(context));
  }
  const std::string name = kernels::gpu_processor(platform, architecture).architecture;
  const auto load = [&](const kernels::KernelSpec& spec) {
    return provider ? load_compiled(*provider, *device, spec, name).first
                    : load_kernel(*device, spec, spec.text);
  };
  kernels::LoadedKernel fill = load(kernels::fill_kernel());
  kernels::LoadedKernel compare = load(kernels::compare_kernel());
  return device_operands(site, std::move(owner), std::move(fill), std::move(compare));
}

}  // namespace

OpenedOperands open_operands(const DeviceContext& device_context, Platform platform,
                             const std::string& architecture, const LoadContext& context) {
  const DeviceSite site = device_context.site();
  const bool loads_images = descriptor_of(platform).loads_images();
  if (!loads_images && !traits_of(platform).driver_compiles_kernels) {
    return {host_operands(site)};
  }
  if (loads_images && architecture.empty()) {
    return {host_operands(site), "the driver does not name the device's architecture"};
  }
  try {
    return {load_on_device(device_context, platform, architecture, context.without_pin())};
  } catch (const std::runtime_error& error) {
    site.device.make_current();
    site.device.clear_last_error();
    return {host_operands(site), std::string(first_line(error.what()))};
  }
}

}  // namespace gpuvet
