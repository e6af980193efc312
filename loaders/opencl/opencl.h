#pragma once

#include <vector>

#include "core/os/environment.h"
#include "loaders/api/gemm.h"
#include "loaders/discovery/library.h"
#include "loaders/opencl/clblast_api.h"
#include "loaders/opencl/opencl_device.h"

namespace gpuvet::opencl {

LibrarySpec loader_spec();

/// The OpenCL loader, and through it the devices of every registered driver.
class OpenCl : public Bound<OpenClApi> {
 public:
  /// Loads the loader but no driver. Throws LoadError. The context must outlive this object.
  explicit OpenCl(const LoadContext& context, const std::optional<Location>& beside = std::nullopt);

  /// Lists the devices; call it before the methods below. Throws LoadError if there are none, or
  /// VendorError.
  void start();

  /// Each stack holds the device's driver and the loader.
  std::vector<DeviceStack> device_stacks() const;

  /// The device must not outlive this.
  std::unique_ptr<CodeDevice> open_device(int index) const;

  /// The number of floats in a vector register; 0 unless the device's only type is CPU.
  int cpu_vector_width(int index) const;
  std::int64_t local_memory_bytes(int index) const;

 private:
  const LoadContext& context_;
  std::vector<DeviceId> devices_;
};

std::unique_ptr<Gemm> create_clblast_gemm(const ClblastApi& api, Stream& stream);

/// PoCL lists no device if it cannot write its cache, as with a read-only home folder. In that
/// case, this points it to a private folder under $TMPDIR, unless the user has set one.
/// Precondition: there is no other thread yet.
void ensure_pocl_cache(const Environment& environment);

/// Text to append to a "no device" message; empty if PoCL can write its cache.
std::string pocl_cache_note();

}  // namespace gpuvet::opencl
