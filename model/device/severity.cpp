#include "model/device/severity.h"

#include <algorithm>

namespace gpuvet {
namespace {

bool has_code(const Diagnostic& problem, std::initializer_list<const char*> codes) {
  return std::ranges::count(codes, problem.code) > 0;
}

/// Whether the install lacks the optional part that this target needs, as a healthy one may.
bool lacks_optional_part(const Diagnostic& problem, const TargetDemand& demand) {
  using namespace diagnostic_code;
  const PlatformTraits traits = traits_of(demand.platform);
  if (demand.role == TargetRole::lt) {
    return has_code(problem, {not_found, no_kernels_for_arch}) ||
           (traits.lt_may_mismatch && has_code(problem, {mixed_install, version_mismatch}));
  }
  if (demand.role == TargetRole::own_kernels) {
    // An OpenCL device may allow smaller work-groups than our kernels need.
    return traits.driver_compiles_kernels ? problem.code == no_kernels_for_arch
                                          : problem.code == no_compiler && !demand.must_compile;
  }
  return false;
}

/// Whether the driver or the device is at fault, and not a library that rests on them.
bool is_drivers_problem(const Diagnostic& problem) {
  using namespace diagnostic_code;
  return has_code(problem, {not_found, no_device, no_compiler, stub_library, not_ready,
                            driver_too_old, version_mismatch, setting_ignored});
}

/// An MI300A (gfx942) shares the processor's memory too, but is what its machine is there for.
bool is_amd_graphics(const DeviceInfo& device) {
  return device.integrated && device.architecture.starts_with("gfx") &&
         !device.architecture.starts_with("gfx94");
}

}  // namespace

Severity severity_of(const Diagnostic& problem, const TargetDemand& demand) {
  using namespace diagnostic_code;
  if (problem.code == device_not_listed) {
    return Severity::failed;
  }
  if (problem.code == no_kernels_for_arch && demand.optional_device &&
      demand.role != TargetRole::own_kernels) {
    return Severity::noted;
  }
  if (demand.named || problem.code == pin_failed) {
    return Severity::unavailable;
  }
  if (lacks_optional_part(problem, demand)) {
    return Severity::noted;
  }
  const bool is_gpu_stack = traits_of(demand.platform).has_vendor_driver();
  if (demand.platform_required || (is_gpu_stack && demand.found_device)) {
    return demand.role == TargetRole::blas || is_drivers_problem(problem) ? Severity::unavailable
                                                                          : Severity::failed;
  }
  if (is_gpu_stack) {  // A toolkit on a machine with no GPU of its vendor.
    return has_code(problem, {crashed, timed_out}) ? Severity::failed : Severity::noted;
  }
  // A 32-bit or an ILP64 build is healthy, but is not a library that gpuvet can use.
  return has_code(problem, {not_found, no_device, wrong_architecture, wrong_integer_size})
             ? Severity::noted
             : Severity::failed;
}

bool is_optional_device(const DeviceInfo& device, const std::vector<DeviceStack>& visible,
                        const DeviceSelector& selector, std::size_t needed) {
  const auto graphics = std::ranges::count_if(visible, is_amd_graphics, &DeviceStack::device);
  return is_amd_graphics(device) && selector.text() == "all" && visible.size() - graphics >= needed;
}

}  // namespace gpuvet
