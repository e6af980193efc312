#pragma once

#include "kernels/targets/targets.h"
#include "loaders/api/errors.h"
#include "tests/support/programs.h"

namespace gpuvet::test {

/// Opens the first real OpenCL device, or skips the test if there is none.
class OpenClTest : public testing::Test {
 protected:
  void SetUp() override {
    try {
      backend_ = tile_opencl_target().load(load_context_);
    } catch (const LoadError& error) {
      GTEST_SKIP() << error.what();
    }
    context_ = std::make_unique<GemmContext>(*backend_, 0);
  }

  LoadContext load_context_{current_environment()};
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<GemmContext> context_;
};

}  // namespace gpuvet::test
