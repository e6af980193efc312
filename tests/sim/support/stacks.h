#pragma once

#include <cstdlib>

#include "tests/sim/support/simulation.h"

namespace gpuvet::sim {

enum class Driver { none, stub, release_575, release_595 };

/// Vendor software on a machine without a GPU.
struct Stack {
  int release = 13;  // Of CUDA (12 or 13) or of ROCm (5 or 6).
  Driver driver = Driver::none;

  bool is_amd() const { return release < 11; }
};

/// Runs `body` in a process that finds that stack's libraries by their sonames. Each test program
/// has its own definition: one stages the simulated libraries, the other the real ones.
Transcript run_on(const Stack& stack, const std::function<void()>& body);

/// Call from `main`. These variables describe the host, not the machines that the tests set up.
inline void unset_host_variables() {
  if (!is_rerun()) {
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                             "CUDA_MODULE_LOADING", sim_root_variable}) {
      ::unsetenv(name);
    }
  }
}

}  // namespace gpuvet::sim
