#include "tests/conformance/each_vendor.h"

namespace gpuvet::test {
namespace {

/// operands.far_apart has 45 problems, 15 of them batched, with rising leading dimensions.
class WaivedCases : public EachVendor {
 protected:
  void write_waiver(const std::string& fields, const char* target = GetParam().target) const {
    write_file_atomically(path("w.json"), fmt::format(R"({{"format_version": 1, "waivers": [
        {{"target": "{}", "cases": "*", "reason": "ours", {}}}]}})",
                                                      target, fields));
  }
  /// Returns the case's outcome and finding class, such as "known crash".
  std::string far_apart_with(const std::string& faults) const {
    conform(faults, "--case operands.far_apart/f32 --waivers w.json");
    EXPECT_EQ(cases().size(), 1);
    return fmt::format("{} {}", name_of(cases().at(0).outcome), cases().at(0).finding);
  }

  const std::string early_ = R"("ldc": 4096)";
  const std::string wrong_later_ = ", " + fault("wrong_element", R"("ldc": 1048576)");
};

TEST_P(WaivedCases, AWaiverOfTheLtLibraryDoesNotCoverTheBlas) {
  write_waiver(R"("finding": "wrong-result")", GetParam().lt_target);
  EXPECT_EQ(far_apart_with(fault("wrong_element", early_)), "failed wrong-result");
}

TEST_P(WaivedCases, TheSameFailureInAnotherProblemFails) {
  write_waiver(R"("finding": "wrong-result", "limits": {"ld": {"max": 4096}})");
  EXPECT_EQ(far_apart_with(fault("wrong_element", early_)), "known wrong-result");
  EXPECT_EQ(far_apart_with(fault("wrong_element", early_) + wrong_later_), "failed wrong-result");
}

TEST_P(WaivedCases, TheCaseResumesHoweverTheWorkerEnded) {
  for (const auto& [action, finding] :
       {std::pair{"crash", "crash"}, {"exit", "crash"}, {"poison_context", "memory"}}) {
    const std::string first =
        fmt::format(R"({{"call": "gemm", "action": "{}", {} "when": {{{}}}}})", action,
                    std::string_view(action) == "exit" ? R"("status": 0,)" : "", early_);
    write_waiver(fmt::format(R"("finding": "{}")", finding));
    EXPECT_EQ(far_apart_with(first), fmt::format("known {}", finding)) << action;
    EXPECT_EQ(far_apart_with(first + wrong_later_), "failed wrong-result") << action;
  }
}

TEST_P(WaivedCases, ACrashInAnotherProblemFails) {
  write_waiver(R"("finding": "crash", "problems": "*_ld?4096*")");
  EXPECT_EQ(far_apart_with(fault("crash", early_)), "known crash");
  EXPECT_EQ(far_apart_with(fault("crash", R"("ldc": 1048576)")), "failed crash");
}

TEST_P(WaivedCases, ShrinkingDoesNotTurnAFailureIntoAWaivedCrash) {
  write_waiver(R"("finding": "crash", "limits": {"k": {"max": 1}})");
  EXPECT_EQ(far_apart_with(fault("crash", R"("k": 1)") + wrong_later_), "failed wrong-result");
}

TEST_P(WaivedCases, ProblemsThatKeepCrashingAreLeftOutAndCounted) {
  write_waiver(R"("finding": "crash", "limits": {"batch": {"min": 2}})");
  const std::string crash = fault("crash", R"("batch": {"min": 2})");
  EXPECT_EQ(far_apart_with(crash), "known crash");
  EXPECT_EQ(cases().at(0).problems_left_out, 15 - 8);

  // With no supervisor to restart it, the worker leaves them all out.
  const std::string flags = "--gtest_filter=operands.far_apart/f32 --waivers w.json";
  EXPECT_EQ(worker(crash, flags).code, 77);
  EXPECT_EQ(worker(crash + wrong_later_, flags).code, 1);
}

TEST_P(WaivedCases, TheStateSuiteContinuesAfterAKnownFailure) {
  write_waiver(R"("finding": "wrong-result", "problems": "*_7x5x3")");
  const std::string known = fault("wrong_element", R"("k": 3)");
  const std::string flags = "--case state.new_contents/f32 --waivers w.json";
  EXPECT_EQ(conform(known, flags).code, 0);
  EXPECT_EQ(conform(known + ", " + fault("wrong_element", R"("k": 200)"), flags).code, 1);
}

GPUVET_ON_EACH_VENDOR(WaivedCases);

}  // namespace
}  // namespace gpuvet::test
