#pragma once

#include "sim/facades/facade.h"

namespace gpuvet::sim {

/// The major version, the minor one and the patch level, which cuBLAS and cuBLASLt share.
inline std::array<int, 3> cublas_version() {
  constexpr std::array<std::array<int, 3>, 3> versions{{{11, 11, 3}, {12, 9, 1}, {13, 1, 0}}};
  return versions[library_release - 11];
}

/// Returns a cuBLAS status.
inline int write_cublas_property(const char* name, unsigned property, int* value) {
  constexpr int bad_value = 7;
  constexpr int not_started = 1;
  if (const Outcome outcome = engine::enter(nvidia_call(name)); !outcome.ok()) {
    return outcome.verbatim ? outcome.code() : not_started;
  }
  if (property >= cublas_version().size() || value == nullptr) {
    return bad_value;
  }
  *value = cublas_version()[property];
  return 0;
}

}  // namespace gpuvet::sim
