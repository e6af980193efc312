#pragma once

#include "sim/facades/facade.h"

namespace gpuvet::sim {

inline thread_local int last_hip_error = 0;

/// Up to ROCm 6 each call overwrites the last error. From 7 it stays until it is read, as in CUDA.
inline int set_last_error(Outcome outcome) {
  if (library_release < 7 || (!outcome.ok() && outcome.status != Status::not_ready)) {
    last_hip_error = outcome.code();
  }
  return outcome.code();
}

/// With no GPU, ROCm 5 returns hipErrorInvalidDevice from every call except hipGetDeviceCount.
inline int to_status(Outcome outcome) {
  const bool renamed =
      library_release == 5 && outcome.status == Status::no_device && !outcome.verbatim;
  return set_last_error(renamed ? Outcome{Status::invalid_device} : outcome);
}

}  // namespace gpuvet::sim
