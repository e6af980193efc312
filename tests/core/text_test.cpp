#include "core/text/text.h"

#include "core/text/wildcard.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

using Text = ProgramTest;

TEST_F(Text, AQuotedWordSurvivesTheShell) {
  for (const std::string word : {"plain", "", "two words", "it's", "$(echo no) `x` \\ \" *", "~"}) {
    EXPECT_EQ(run("printf '[%s]' " + shell_quote(word) + " end").out, "[" + word + "][end]");
  }
}

TEST_F(Text, ControlCharactersCannotReachATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\r\tb\n\xc3\xa9"), "a?[2J?\tb\n\xc3\xa9");
}

TEST_F(Text, FiltersAreGoogleTests) {
  EXPECT_TRUE(matches_filter("x:gemm.*", "gemm.exact/f32"));
  EXPECT_TRUE(matches_filter("-*f64*", "gemm.exact/f32"));
  EXPECT_FALSE(matches_filter("gemm.*-*f3?", "gemm.exact/f32"));
  EXPECT_FALSE(matches_filter("gemm", "gemm.exact/f32"));
  EXPECT_FALSE(matches_filter("[g]emm.*", "gemm.exact/f32"));
}

}  // namespace
}  // namespace gpuvet::test
