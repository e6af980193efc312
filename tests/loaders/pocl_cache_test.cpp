#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class PoclWithoutAHome : public ProgramTest {
 protected:
  void SetUp() override {
    if (run("gpuvet doctor " + pocl_).code != 0) {
      GTEST_SKIP() << "there is no PoCL";
    }
  }

  // Root can write any folder, but nobody can make one in /dev/null.
  Output homeless(const std::string& command) const {
    return run("unset XDG_CACHE_HOME POCL_CACHE_DIR; export HOME=/dev/null TMPDIR=$PWD; " +
               command + ' ' + pocl_);
  }

 private:
  std::string pocl_ = "--target tile-opencl@/etc/OpenCL/vendors/pocl.icd";
};

TEST_F(PoclWithoutAHome, RunsKernelsAndKeepsItsSpareCacheOutOfTheResult) {
  const Output output =
      homeless("gpuvet conform --case custom.exact/f32_row_TN_7x5x3 --out r.json");
  ASSERT_TRUE(contains(output.out, "1 passed, 0 failed"));
  EXPECT_FALSE(
      result_in("r.json").runs.at(0).device_stack.stack.variables.contains("POCL_CACHE_DIR"));
}

TEST_F(PoclWithoutAHome, RefusesASpareCacheThatOthersCanWrite) {
  const Output output = homeless("mkdir -m 777 gpuvet-pocl-$(id -u) && gpuvet doctor");
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.out, "cannot write /dev/null/.cache/pocl/kcache"));
}

TEST_F(PoclWithoutAHome, NamesTheUsersCacheIfItCannotBeWritten) {
  const Output output = homeless("POCL_CACHE_DIR=/dev/null/mine gpuvet doctor");
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.out, "cannot write /dev/null/mine"));
}

}  // namespace
}  // namespace gpuvet::test
