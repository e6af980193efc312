#pragma once

namespace gpuvet::sim {

/// Notes the call for the launcher, and gives this library's status for "not supported".
int refuse_unsimulated(const char* name);

}  // namespace gpuvet::sim

/// Weak, so that a function that is simulated takes its place.
#define GPUVET_SIM_UNSIMULATED(name)                                \
  extern "C" [[gnu::visibility("default"), gnu::weak]] int name() { \
    return gpuvet::sim::refuse_unsimulated(#name);                  \
  }

/// What a compiler's own start-up and launch code calls. Only the launch itself is refused.
#define GPUVET_SIM_IGNORED(name)                          \
  extern "C" [[gnu::visibility("default")]] long name() { \
    return 0;                                             \
  }
