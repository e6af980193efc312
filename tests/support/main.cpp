#include <cstdlib>

#include <gtest/gtest.h>

#include "core/os/environment.h"

int main(int argc, char** argv) {
  // A runner's settings are meant for its GPUs, not for the programs that these tests start.
  for (const auto& [name, value] : gpuvet::current_environment()) {
    if ((name.starts_with("GPUVET_") && !name.ends_with("_SAMPLES")) ||
        name.ends_with("_VISIBLE_DEVICES") || name == "CUDA_MODULE_LOADING" ||
        name == "GITHUB_ACTIONS") {
      ::unsetenv(name.c_str());
    }
  }
  ::setenv("GPUVET_BUDGET", "0", 1);  // The fewest rounds, so that their number is known.
  ::setenv("RC_PARAMS", "seed=1", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
