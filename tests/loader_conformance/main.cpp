#include <cstdio>

#include <gtest/gtest.h>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  // GoogleTest passes a run of no tests, which would hide a misspelt filter.
  if (testing::UnitTest::GetInstance()->test_to_run_count() == 0 &&
      testing::GTEST_FLAG(filter) != "*") {
    std::fputs("gpuvet-loader-tests: no test matches the filter; see --gtest_list_tests\n", stderr);
    return 2;
  }
  return status;
}
