#pragma once

#include "sim/facades/facade.h"

namespace gpuvet::sim {

inline thread_local int last_hip_error = 0;

/// Up to ROCm 6 each call overwrites the last error. From 7 it stays until it is read, as in CUDA.
inline int remember(Outcome outcome) {
  if (library_release < 7 || (!outcome.ok() && outcome.status != Status::not_ready)) {
    last_hip_error = outcome.code();
  }
  return outcome.code();
}

/// Without a device, ROCm 5 calls the device invalid, in all but hipGetDeviceCount.
inline int finish(Outcome outcome) {
  const bool renamed =
      library_release == 5 && outcome.status == Status::no_device && !outcome.verbatim;
  return remember(renamed ? Outcome{Status::invalid_device} : outcome);
}

}  // namespace gpuvet::sim
