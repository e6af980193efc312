#pragma once

#include "tests/support/programs.h"

namespace gpuvet::test {

/// Read before main() clears gpuvet's variables.
inline const fs::path real_stacks = value_of(current_environment(), "GPUVET_REAL_STACKS");

/// Has what ci/real-stacks installs under `stacks`.
class WithRealStacks : public ProgramTest {
 protected:
  void SetUp() override {
    if (real_stacks.empty()) {
      GTEST_SKIP() << "run ci/real-stacks";
    }
    fs::create_directory_symlink(real_stacks, path("stacks"));
  }
};

}  // namespace gpuvet::test
