#pragma once

#include "kernels/compile/image_supply.h"
#include "kernels/targets/kernel_backend.h"
#include "loaders/common/device_roster.h"

namespace gpuvet::kernels {

/// Throws LoadError if the pin names a file, and the driver that was loaded is another.
void check_pinned_file(const fs::path& pin, const Library& driver);

/// What CUDA and HIP have in common: their drivers load compiled images.
class ModuleBackend : public KernelBackend {
 public:
  /// The context must outlive it.
  ModuleBackend(Platform platform, const LoadContext& context, Stack stack, DeviceRoster devices,
                int driver_version = 0);

  std::vector<DeviceStack> device_stacks() const final;
  std::unique_ptr<Device> open_device(int index) final { return open_kernel_device(index); }
  Processor processor(int index) const final;
  LoadedKernel load(const KernelSpec& spec, const GemmSite& site) final {
    return load_image(spec, site).first;
  }
  std::pair<LoadedKernel, std::string> load_image(const KernelSpec& spec,
                                                  const GemmSite& site) final;

 protected:
  const DeviceRoster& devices() const { return devices_; }

  /// Also gives the image. An error of the driver that is not `worth_another_image` is thrown.
  std::pair<LoadedKernel, std::string> load_for(
      const std::string& architecture, const KernelSpec& spec, const GemmSite& site,
      const std::function<bool(const VendorError&)>& worth_another_image);

 private:
  Platform platform_;
  const LoadContext& context_;
  Stack stack_;
  DeviceRoster devices_;
  ImageSupply supply_;
};

}  // namespace gpuvet::kernels
