#include "core/text/text.h"
#include "tests/conformance/each_vendor.h"

namespace gpuvet::test {
namespace {

class CtestLog : public EachVendor {
 protected:
  /// Passes the scenario inline, so that the replay command works from any folder.
  Output log_of(const std::string& faults, const std::string& flags) const {
    return run(fmt::format(
        R"(gpuvet sim '{{"format_version": 1, "vendor": "{}", "devices": [{{}}, {{}}], "faults": [{}]}}' )"
        "-- gpuvet-conformance --gtest_brief=1 --target {} --device 1 {}",
        GetParam().name, faults, GetParam().target, flags));
  }

  static std::vector<std::string> lines_with(const std::string& start, const Output& output) {
    std::vector<std::string> rests;
    for (const std::string& line : split(output.out, '\n')) {
      if (trim(line).starts_with(start)) {
        rests.emplace_back(trim(line).substr(start.size()));
      }
    }
    return rests;
  }

  int replay_elsewhere(const Output& output) const {
    return run(fmt::format("(cd / && PATH=/usr/bin:/bin && {})",
                           lines_with("replay: ", output).at(0)))
        .code;
  }
};

TEST_P(CtestLog, HasEachFindingOnceWithItsCardAndACommandThatRunsAnywhere) {
  write_file_atomically(path("w.json"), R"({"format_version": 1, "waivers": []})");
  const Output output = log_of(R"({"call": "gemm", "action": "wrong_element", "device": 1})",
                               "--gtest_filter='gemm.exact/*_7x5x3' --waivers w.json");
  EXPECT_EQ(output.code, 1);
  EXPECT_EQ(lines_with("FAILED wrong-result", output).size(), 1) << output.out;
  EXPECT_TRUE(contains(output.out, "0 passed, 16 failed"));
  EXPECT_LT(split(output.out, '\n').size(), 12) << output.out;
  EXPECT_EQ(lines_with("device: 1, UUID ", output).size(), 1);
  EXPECT_EQ(replay_elsewhere(output), 1);
}

TEST_P(CtestLog, KeepsItsFindingsWhenTheWorkerDies) {
  const Output output = log_of(fault("wrong_element", R"("type": "f32")") + ", " +
                                   fault("crash", R"("type": "f64", "k": 3)"),
                               "--gtest_filter='gemm.exact/*_7x5x3'");
  EXPECT_EQ(lines_with("FAILED wrong-result", output).size(), 1) << output.out;
  EXPECT_EQ(output.code, 139);
}

TEST_P(CtestLog, ReplaysAFailureThatNeedsEarlierCalls) {
  const Output output = log_of(R"({"call": "gemm", "action": "wrong_element", "nth": 12})",
                               "--gtest_filter='gemm.exact/*_7x5x3'");
  EXPECT_TRUE(contains(output.out, "15 passed, 1 failed"));
  EXPECT_EQ(replay_elsewhere(output), 1) << output.out;
}

TEST_P(CtestLog, DoesNotListWhatCannotApply) {
  EXPECT_EQ(log_of("", "--gtest_filter='types.*/f32:types.*/e4m3'").out, "1 passed, 0 failed\n");
  const Output output = log_of("", "--gtest_filter='types.*/e4m3'");
  EXPECT_EQ(output.code, 77);
  EXPECT_EQ(output.out, "no case applies\n");
}

GPUVET_ON_EACH_VENDOR(CtestLog);

using CtestAdvisories = ProgramTest;

TEST_F(CtestAdvisories, AreGroupedByCause) {
  const Output output =
      run_with_fault("cublasSgemm_v2", "wrong_element",
                     "gpuvet-conformance --gtest_brief=1 --gtest_filter='gemm.exact/f32*_alpha0'");
  EXPECT_TRUE(contains(output.out, "\n8 advisory: wrong values, with alpha = 0"));
}

}  // namespace
}  // namespace gpuvet::test
