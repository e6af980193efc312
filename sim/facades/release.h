#pragma once

#include "sim/engine/types.h"

/// Marks one of a vendor's entry points.
#define GPUVET_SIM_EXPORT extern "C" [[gnu::visibility("default")]]

namespace gpuvet::sim {

/// The CUDA or ROCm major version that this library belongs to.
extern const int library_release;

/// The first number after ".so." in its name.
extern const int library_soname;

/// This loaded file. Only libcuda and NVML make use of it.
extern DriverCopy library_copy;

/// What the stub of NVML prints. Null in any other file, which must not hold its words.
extern const char* const stub_banner;

}  // namespace gpuvet::sim
