#include "reference/output_check.h"

#include <cmath>

#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class OutputCheck : public testing::Test {
 protected:
  OutputCheck() {
    for (const Expectation& e : expected_) {
      output_.set(problem_.view_c().index(0, e.row, e.column), static_cast<double>(e.value));
    }
  }
  Defect elements() const { return check_elements(problem_, expected_, output_.view()); }
  Defect padding() const { return check_padding(problem_, inputs_.c.view(), output_.view()); }

  GemmProblem problem_ = with_storage({.shape = {3, 2, 4}}, 1);
  GemmInputs inputs_ = random_inputs(problem_, Values::reals, 1);
  std::vector<Expectation> expected_ = expect_all(problem_, inputs_);
  HostArray output_ = inputs_.c;
};

TEST_F(OutputCheck, PassesTheRoundedReference) {
  ASSERT_EQ(expected_.size(), 6);
  EXPECT_EQ(elements(), std::nullopt);
  EXPECT_EQ(padding(), std::nullopt);
}

TEST_F(OutputCheck, LocatesAnElementJustOutsideItsBound) {
  output_.set(6, static_cast<double>(expected_[5].value) + 1.5 * expected_[5].tolerance);
  EXPECT_TRUE(contains(elements().value_or(""), "1 of 6 elements wrong, in row 2 and column 1"));
}

TEST_F(OutputCheck, NeverPassesNanOrInfinity) {
  for (const double value : {std::nan(""), HUGE_VAL}) {
    output_.set(0, value);
    EXPECT_NE(elements(), std::nullopt);
  }
}

TEST_F(OutputCheck, SeesANanWrittenIntoThePadding) {
  output_.set(3, std::nan(""));
  EXPECT_TRUE(contains(padding().value_or(""), "at offset 3"));
}

}  // namespace
}  // namespace gpuvet::test
