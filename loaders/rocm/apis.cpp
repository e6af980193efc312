#include "loaders/rocm/hip.h"
#include "loaders/rocm/platform.h"
#include "loaders/rocm/smi.h"
#include "loaders/rocm/specs.h"

namespace gpuvet::rocm {
namespace {

void examine_hip(const LoadContext& context, ApiReportBuilder& report_builder) {
  const Hip hip(context);
  report_builder.found(hip);
  const int count = hip.start();
  report_builder.found_kernel_driver(kernel_driver(context));
  context.announce(LoadStep::initialise, "describing the devices");
  report_builder.found_devices(count, [&](int index) { return hip.describe_device(index); });
}

/// Reports a missing library as missing, even if HIP is missing too. A pin is checked on loading.
void require_installed(const LibrarySpec& spec, const LoadContext& context) {
  if (const std::optional<Location> hip = find_hip(context); context.pin.empty()) {
    locate_library(spec, context, {hip});
  }
}

void examine_rocblas(const LoadContext& context, ApiReportBuilder& report_builder) {
  require_installed(rocblas_spec(), context);
  report_builder.found(load_rocblas(context, Hip(context)));
}

void examine_hipblaslt(const LoadContext& context, ApiReportBuilder& report_builder) {
  require_installed(hipblaslt_spec(), context);
  report_builder.found(load_hipblaslt(context, Hip(context)));
}

void examine_smi(const LoadContext& context, ApiReportBuilder& report_builder) {
  const Bound<SmiApi> library = load_smi(context);
  report_builder.found(library);
  Smi smi(library, context);
  context.announce(LoadStep::initialise, "describing the devices");
  report_builder.found_devices(smi.device_count(),
                               [&](int index) { return smi.describe_device(index); });
}

void examine_hiprtc(const LoadContext& context, ApiReportBuilder& report_builder) {
  report_builder.found(load_hiprtc(context)->library());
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
