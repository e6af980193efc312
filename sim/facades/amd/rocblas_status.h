#pragma once

#include "sim/facades/facade.h"

namespace gpuvet::sim::rocblas {

enum RocblasStatus {
  success = 0,
  invalid_handle = 1,
  not_implemented = 2,
  invalid_pointer = 3,
  invalid_size = 4,
  memory_error = 5,
  internal_error = 6,
  invalid_value = 11,
};

inline int translate(Outcome outcome) {
  if (outcome.verbatim) {
    return outcome.code();
  }
  switch (outcome.status) {
    case Status::success: return success;
    case Status::invalid_handle: return invalid_handle;
    case Status::out_of_memory: return memory_error;
    case Status::invalid_value: return invalid_value;
    case Status::not_supported: return not_implemented;
    default: return internal_error;
  }
}

}  // namespace gpuvet::sim::rocblas
