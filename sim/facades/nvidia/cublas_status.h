#pragma once

#include "sim/facades/facade.h"

namespace gpuvet::sim::cublas {

enum CublasStatus {
  success = 0,
  not_initialized = 1,
  alloc_failed = 3,
  invalid_value = 7,
  execution_failed = 13,
  internal_error = 14,
  not_supported = 15,
};

inline const char* name_of_status(const char* call, int status) {
  return name_status(nvidia_call(call), status,
                     {{0, "CUBLAS_STATUS_SUCCESS"},
                      {1, "CUBLAS_STATUS_NOT_INITIALIZED"},
                      {3, "CUBLAS_STATUS_ALLOC_FAILED"},
                      {7, "CUBLAS_STATUS_INVALID_VALUE"},
                      {13, "CUBLAS_STATUS_EXECUTION_FAILED"},
                      {14, "CUBLAS_STATUS_INTERNAL_ERROR"},
                      {15, "CUBLAS_STATUS_NOT_SUPPORTED"}},
                     "<unknown>");
}

inline int translate(Outcome outcome) {
  if (outcome.verbatim) {
    return outcome.code();
  }
  switch (outcome.status) {
    case Status::success: return success;
    case Status::out_of_memory: return alloc_failed;
    case Status::invalid_value: return invalid_value;
    case Status::invalid_device:
    case Status::illegal_address: return execution_failed;
    case Status::not_supported: return not_supported;
    case Status::unknown: return internal_error;
    default: return not_initialized;
  }
}

/// Returns the major version, minor version and patch level, which cuBLAS and cuBLASLt share.
inline std::array<int, 3> cublas_version() {
  constexpr std::array<std::array<int, 3>, 3> versions{{{11, 11, 3}, {12, 9, 1}, {13, 1, 0}}};
  return versions[library_release - 11];
}

inline int write_cublas_property(const char* name, unsigned property, int* value) {
  if (const Outcome outcome = engine::enter(nvidia_call(name)); !outcome.ok()) {
    return outcome.verbatim ? outcome.code() : not_initialized;
  }
  return property < cublas_version().size()
             ? translate(set_output({}, value, cublas_version()[property]))
             : invalid_value;
}

}  // namespace gpuvet::sim::cublas
