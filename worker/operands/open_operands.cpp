#include "core/text/text.h"
#include "kernels/compile/image_supply.h"
#include "worker/operands/operands.h"

namespace gpuvet {
namespace {

OperandKernel load_operand_kernel(CodeDevice& device, const std::string& image,
                                  const kernels::KernelSpec& spec) {
  OperandKernel loaded{device.load_module(image)};
  loaded.kernel = loaded.module->kernel(spec.name);
  return loaded;
}

std::unique_ptr<Operands> load_on_device(const GemmContext& engine, Platform platform,
                                         const std::string& architecture,
                                         const LoadContext& context) {
  // cuBLAS's device is the runtime's, which loads no modules. The driver's shares its context.
  std::unique_ptr<CodeDevice> owner;
  auto* device = dynamic_cast<CodeDevice*>(&engine.device());
  if (device == nullptr) {
    owner = engine.backend().open_kernel_device(engine.site().index);
    device = owner.get();
  }
  std::optional<kernels::ImageSupply> supply;
  if (platform != Platform::opencl) {
    supply.emplace(kernels::Toolchain(platform, context, engine.backend().cuda_version()),
                   kernels::supply_settings(context));
  }
  const auto load = [&](const kernels::KernelSpec& spec) {
    if (!supply) {
      return load_operand_kernel(*device, spec.text, spec);
    }
    OperandKernel loaded;
    supply->supply(spec, kernels::gpu_processor(platform, architecture).architecture,
                   [&](const std::string& image) -> std::optional<std::string> {
                     try {
                       loaded = load_operand_kernel(*device, image, spec);
                       return std::nullopt;
                     } catch (const VendorError& error) {
                       device->forget_errors();
                       return error.what();
                     }
                   });
    return loaded;
  };
  OperandKernel fill = load(kernels::fill_kernel());
  OperandKernel compare = load(kernels::compare_kernel());
  return device_operands(engine.site(), std::move(owner), std::move(fill), std::move(compare));
}

}  // namespace

OpenedOperands open_operands(const GemmContext& engine, Platform platform,
                             const std::string& architecture, const LoadContext& context) {
  if (platform == Platform::cpu) {
    return {host_operands(engine.site())};
  }
  if (platform != Platform::opencl && architecture.empty()) {
    return {host_operands(engine.site()), "the driver does not name the device's architecture"};
  }
  try {
    return {load_on_device(engine, platform, architecture, context.without_pin())};
  } catch (const std::runtime_error& error) {
    engine.device().make_current();
    engine.device().forget_errors();
    return {host_operands(engine.site()), std::string(first_line(error.what()))};
  }
}

}  // namespace gpuvet
