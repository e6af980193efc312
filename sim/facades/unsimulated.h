#pragma once

namespace gpuvet::sim {

/// Reports the call to the launcher, and returns this library's "not supported" status.
int fail_unsimulated(const char* name);

}  // namespace gpuvet::sim

/// Weak, so that a simulated function of the same name overrides it.
#define GPUVET_SIM_UNSIMULATED(name)                                \
  extern "C" [[gnu::visibility("default"), gnu::weak]] int name() { \
    return gpuvet::sim::fail_unsimulated(#name);                    \
  }

/// A no-op for compiler-generated registration and launch set-up calls. Only the launch itself
/// fails.
#define GPUVET_SIM_IGNORED(name)                          \
  extern "C" [[gnu::visibility("default")]] long name() { \
    return 0;                                             \
  }
