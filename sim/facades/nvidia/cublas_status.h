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

}  // namespace gpuvet::sim::cublas
