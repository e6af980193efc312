#pragma once

// What an unusable target means for a run. `gpuvet` and the workers under CTest share this.

#include <vector>

#include "model/config/selection.h"

namespace gpuvet {

enum class Severity {
  noted,        // Nobody asked for it, and it is absent, too old or for other hardware.
  failed,       // It is optional, but it is installed and does not work.
  unavailable,  // The run needs it.
};

/// A healthy machine with a GPU has the vendor's BLAS, but may lack an Lt library or a compiler. An
/// install of ggml may have backends for hardware that the machine lacks.
enum class TargetRole { blas, lt, own_kernels, family_member };

constexpr TargetRole role_of(bool is_lt, bool own_kernels) {
  return is_lt ? TargetRole::lt : own_kernels ? TargetRole::own_kernels : TargetRole::blas;
}

/// What was expected of a target when it turned out to be unusable.
struct TargetExpectation {
  Platform platform = Platform::cpu;
  TargetRole role = TargetRole::blas;
  bool named = false;
  bool platform_required = false;  // By --require, by a pin, or by a GPU of its vendor.
  bool found_device = false;
  bool optional_device = false;  // See is_optional_device.
  bool must_compile = false;     // --recompile was given.
};

Severity severity_of(const Diagnostic& diagnostic, const TargetExpectation& demand);

/// True for an AMD APU's graphics, unless the user selected it or it is needed to reach `needed`
/// devices. rocBLAS ships no kernels for most APUs.
bool is_optional_device(const DeviceInfo& device, const std::vector<DeviceStack>& visible,
                        const DeviceSelector& selector, std::size_t needed);

}  // namespace gpuvet
