#pragma once

#include "kernels/catalog.h"
#include "loaders/api/platform_descriptor.h"

namespace gpuvet::kernels {

/// It must outlive the work that uses it.
struct LoadedKernel {
  std::unique_ptr<Module> module;
  std::unique_ptr<Kernel> kernel;
  KernelRecord record;
};

class ImageSupply;

/// Decides whether to try another image after the driver rejects one. If null, it always does.
using RetryFilter = std::function<bool(const VendorError&)>;

/// Loads the kernel from `image`, which on OpenCL is source text. Throws VendorError.
LoadedKernel load_kernel(CodeDevice& device, const KernelSpec& spec, const std::string& image);

/// Loads the first image that the driver accepts, and also returns that image. Throws LoadError, or
/// the VendorError that `may_retry` rejects.
std::pair<LoadedKernel, std::string> load_compiled(ImageSupply& supply, CodeDevice& device,
                                                   const KernelSpec& spec,
                                                   const std::string& architecture,
                                                   const RetryFilter& may_retry = nullptr);

/// A target that runs our own kernels. Its devices are CodeDevices.
class KernelBackend : public Backend {
 public:
  /// Throws Unsupported for any other backend.
  static KernelBackend& of(Backend& backend);

  virtual Processor processor(int index) const = 0;

  /// Any thread may call this. Throws LoadError or VendorError.
  virtual LoadedKernel load(const KernelSpec& spec, const GemmSite& site) = 0;

  /// The same, and the image that the driver took.
  virtual std::pair<LoadedKernel, std::string> load_image(const KernelSpec& /*spec*/,
                                                          const GemmSite& /*site*/) {
    throw NotApplicable("OpenCL builds from source");
  }

  /// The same through PTX, which the driver compiles at each load. Also gives that PTX.
  virtual std::pair<LoadedKernel, std::string> load_ptx(const KernelSpec& /*spec*/,
                                                        const GemmSite& /*site*/) {
    throw NotApplicable("only NVIDIA's driver takes PTX");
  }

  std::unique_ptr<Gemm> create_gemm(const GemmSite& site) final;

 protected:
  /// What stands first in a stack, in the place of a target's own library.
  static LibraryInfo describe_kernels(const Processor& processor);
};

inline Processor processor_of(const DeviceContext& context) {
  return KernelBackend::of(context.backend()).processor(context.site().index);
}

inline CodeDevice& code_device(const GemmSite& site) {
  return dynamic_cast<CodeDevice&>(site.device);
}

/// For a kernel that is loaded in the middle of a case: the lack of a compiler is a reason to skip
/// it (Unsupported), and any other problem fails it (VendorError).
[[noreturn]] void rethrow_in_case(const LoadError& error);

/// KernelBackend::load, for such a kernel. Throws Unsupported if it exceeds its register cap.
LoadedKernel load_in_case(KernelBackend& backend, const KernelSpec& spec, const GemmSite& site);

/// The model's figure for a launch, where it knows the device, beside the driver's.
OccupancyRecord occupancy_on(const GemmSite& site, const Processor& processor, Kernel& kernel,
                             int threads, std::size_t dynamic_bytes = 0);

}  // namespace gpuvet::kernels
