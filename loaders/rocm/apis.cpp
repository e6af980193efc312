#include "loaders/rocm/hip.h"
#include "loaders/rocm/platform.h"
#include "loaders/rocm/smi.h"
#include "loaders/rocm/specs.h"

namespace gpuvet::rocm {
namespace {

void examine_hip(const LoadContext& context, Examination& examination) {
  const Hip hip(context);
  examination.found(hip);
  const int count = hip.start();
  examination.found_kernel_driver(kernel_driver(context));
  context.announce(LoadStep::initialise, "describing the devices");
  examination.found_devices(count, [&](int index) { return hip.describe_device(index); });
}

/// Reports a missing library as missing, even if HIP is missing too. A pin is checked on loading.
void require_installed(const LibrarySpec& spec, const LoadContext& context) {
  if (const std::optional<Location> hip = find_hip(context); context.pin.empty()) {
    locate_library(spec, context, {hip});
  }
}

void examine_rocblas(const LoadContext& context, Examination& examination) {
  require_installed(rocblas_spec(), context);
  examination.found(load_rocblas(context, Hip(context)));
}

void examine_hipblaslt(const LoadContext& context, Examination& examination) {
  require_installed(hipblaslt_spec(), context);
  examination.found(load_hipblaslt(context, Hip(context)));
}

void examine_smi(const LoadContext& context, Examination& examination) {
  const Bound<SmiApi> library = load_smi(context);
  examination.found(library);
  Smi smi(library, context);
  context.announce(LoadStep::initialise, "describing the devices");
  examination.found_devices(smi.device_count(),
                            [&](int index) { return smi.describe_device(index); });
}

void examine_hiprtc(const LoadContext& context, Examination& examination) {
  examination.found(load_hiprtc(context)->library());
}

}  // namespace

std::vector<VendorApi> vendor_apis() {
  return {{"hip", hip_spec(), examine_hip},
          {"amdsmi", smi_spec(), examine_smi},
          {"rocblas", rocblas_spec(), examine_rocblas},
          {"hipblaslt", hipblaslt_spec(), examine_hipblaslt},
          {"hiprtc", hiprtc_spec(), examine_hiprtc}};
}

}  // namespace gpuvet::rocm
