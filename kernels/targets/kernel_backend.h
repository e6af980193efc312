#pragma once

#include "kernels/catalog.h"
#include "loaders/api/platform_descriptor.h"

namespace gpuvet::kernels {

/// A kernel and its module. It must outlive the queued work that uses it.
struct LoadedKernel {
  std::unique_ptr<Module> module;
  std::unique_ptr<Kernel> kernel;
  KernelRecord record;
};

class ImageProvider;

/// Decides whether to try another image after the driver rejects one. If null, it always does.
using RetryFilter = std::function<bool(const VendorError&)>;

/// Loads the kernel from `image`, which on OpenCL is source text. Throws VendorError.
LoadedKernel load_kernel(CodeDevice& device, const KernelSpec& spec, const std::string& image);

/// Loads the first image that the driver accepts, and also returns that image. Throws LoadError, or
/// the VendorError that `may_retry` rejects.
std::pair<LoadedKernel, std::string> load_compiled(ImageProvider& provider, CodeDevice& device,
                                                   const KernelSpec& spec,
                                                   const std::string& architecture,
                                                   const RetryFilter& may_retry = nullptr);

/// The backend of a tile-* target, which runs gpuvet's own kernels. Its devices are CodeDevices.
class KernelBackend : public Backend {
 public:
  /// Downcasts the backend. Throws NotApplicable if it is not a KernelBackend.
  static KernelBackend& of(Backend& backend);

  virtual Processor processor(int index) const = 0;

  /// Loads a kernel. Thread-safe. Throws LoadError or VendorError.
  virtual LoadedKernel load(const KernelSpec& spec, const DeviceSite& site) = 0;

  /// Like load(), and also returns the image that the driver accepted.
  virtual std::pair<LoadedKernel, std::string> load_image(const KernelSpec& /*spec*/,
                                                          const DeviceSite& /*site*/) {
    throw NotApplicable("OpenCL builds from source");
  }

  /// Like load_image(), through PTX, which the driver compiles at each load.
  virtual std::pair<LoadedKernel, std::string> load_ptx(const KernelSpec& /*spec*/,
                                                        const DeviceSite& /*site*/) {
    throw NotApplicable("only NVIDIA's driver takes PTX");
  }

  std::unique_ptr<Gemm> create_gemm(const DeviceSite& site) final;

 protected:
  /// The entry that takes the place of a GEMM library at the front of the stack.
  static LibraryInfo describe_kernels(const Processor& processor);
};

inline Processor processor_of(const DeviceContext& context) {
  return KernelBackend::of(context.backend()).processor(context.site().index);
}

inline CodeDevice& code_device(const DeviceSite& site) {
  return dynamic_cast<CodeDevice&>(site.device);
}

/// Converts a load failure during a case. A missing compiler skips the case (Unsupported); anything
/// else fails it (VendorError).
[[noreturn]] void rethrow_as_case_error(const LoadError& error);

/// Loads a kernel during a case. Throws Unsupported if it exceeds its register cap.
LoadedKernel load_for_case(KernelBackend& backend, const KernelSpec& spec, const DeviceSite& site);

/// Returns a launch's occupancy according to the driver and, for a known device, the model.
OccupancyRecord occupancy_on(const DeviceSite& site, const Processor& processor, Kernel& kernel,
                             int threads, std::size_t dynamic_bytes = 0);

}  // namespace gpuvet::kernels
