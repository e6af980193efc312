#include "model/device/severity.h"

#include <algorithm>

namespace gpuvet {
namespace {

bool has_code(const Diagnostic& diagnostic, std::initializer_list<const char*> codes) {
  return std::ranges::count(codes, diagnostic.code) > 0;
}

/// True if the diagnostic means only that an optional component is absent, which is not a fault.
bool lacks_optional_part(const Diagnostic& diagnostic, const TargetExpectation& demand) {
  using namespace diagnostic_code;
  const PlatformTraits traits = traits_of(demand.platform);
  if (demand.role == TargetRole::lt) {
    return has_code(diagnostic, {not_found, no_kernels_for_arch}) ||
           (traits.lt_may_mismatch && has_code(diagnostic, {mixed_install, version_mismatch}));
  }
  if (demand.role == TargetRole::own_kernels) {
    // An OpenCL device may allow smaller work-groups than our kernels need.
    return traits.driver_compiles_kernels ? diagnostic.code == no_kernels_for_arch
                                          : diagnostic.code == no_compiler && !demand.must_compile;
  }
  return false;
}

/// True if the driver or the device is at fault, rather than a library that uses them.
bool is_driver_fault(const Diagnostic& diagnostic) {
  using namespace diagnostic_code;
  return has_code(diagnostic, {not_found, no_device, no_compiler, stub_library, not_ready,
                               driver_too_old, version_mismatch, setting_ignored});
}

/// True if a file of the install is damaged. A vendor's driver does not count: a container with no
/// GPU may have empty files in its place.
bool has_damaged_backend(const Diagnostic& diagnostic) {
  using namespace diagnostic_code;
  return has_code(diagnostic, {empty_file, truncated_file, unreadable_file, wrong_architecture,
                               dangling_link, not_a_library, missing_symbol, mixed_install}) &&
         !diagnostic.in_driver;
}

Severity severity_in_family(const Diagnostic& diagnostic, const TargetExpectation& demand) {
  using namespace diagnostic_code;
  if (demand.platform_required ||
      has_code(diagnostic, {unsupported_release, unsupported_backend})) {
    return Severity::unavailable;
  }
  if (demand.platform == Platform::cpu || has_damaged_backend(diagnostic) ||
      has_code(diagnostic, {crashed, timed_out})) {
    return Severity::failed;
  }
  // llama.cpp would use the device, rather than go on to another backend. The survey excuses an
  // integrated GPU that it would pass over.
  return demand.found_device ? Severity::unavailable : Severity::noted;
}

/// True for integrated graphics. An MI300A (gfx942) is integrated too, but is a compute GPU.
bool is_amd_graphics(const DeviceInfo& device) {
  return device.integrated && device.architecture.starts_with("gfx") &&
         !device.architecture.starts_with("gfx94");
}

}  // namespace

Severity severity_of(const Diagnostic& diagnostic, const TargetExpectation& demand) {
  using namespace diagnostic_code;
  if (is_missing_gpu(diagnostic)) {  // A healthy container may have a node for another's GPU.
    return diagnostic.code == gpu_lost ? Severity::failed : Severity::noted;
  }
  if (diagnostic.code == no_kernels_for_arch && demand.optional_device &&
      demand.role != TargetRole::own_kernels) {
    return Severity::noted;
  }
  if (demand.named || diagnostic.code == pin_failed) {
    return Severity::unavailable;
  }
  if (demand.role == TargetRole::family_member) {
    return severity_in_family(diagnostic, demand);
  }
  if (lacks_optional_part(diagnostic, demand)) {
    return Severity::noted;
  }
  const bool is_gpu_stack = traits_of(demand.platform).has_vendor_driver();
  if (demand.platform_required || (is_gpu_stack && demand.found_device)) {
    return demand.role == TargetRole::blas || is_driver_fault(diagnostic) ? Severity::unavailable
                                                                          : Severity::failed;
  }
  if (is_gpu_stack) {  // A toolkit on a machine with no GPU of its vendor.
    return has_code(diagnostic, {crashed, timed_out}) ? Severity::failed : Severity::noted;
  }
  // A 32-bit or an ILP64 build is healthy, but is not a library that gpuvet can use.
  return has_code(diagnostic, {not_found, no_device, wrong_architecture, wrong_integer_size})
             ? Severity::noted
             : Severity::failed;
}

bool is_optional_device(const DeviceInfo& device, const std::vector<DeviceStack>& visible,
                        const DeviceSelector& selector, std::size_t needed) {
  const auto graphics = std::ranges::count_if(visible, is_amd_graphics, &DeviceStack::device);
  return is_amd_graphics(device) && selector.text() == "all" && visible.size() - graphics >= needed;
}

}  // namespace gpuvet
