#include "results/shapes_file.h"

#include "core/problem_spelling.h"
#include "core/text.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

std::string spelled(const std::string& file) {
  std::vector<std::string> words;
  std::ranges::transform(parse_shapes_file(file), std::back_inserter(words), spell);
  return join(words, " ");
}

TEST(ShapesFile, ReadsTheSameHoweverItWasSaved) {
  for (const std::string file :
       {"m,n,k\n4096,2,3\n5,6,7", "\xef\xbb\xbfK;M;N\r\n3;4096;2\r\n;;\r\n7;5;6\r\n",
        "Our shapes, 2026\n\nname\tm\tn\tk\nup\t4096.0\t2\t3\ndown\t5\t6\t7\n",
        "\"m\",\"n\",\"k\",\"note\"\n\"4,096\",2,3,\"a \"\"big\"\",\none\"\n5,6,7,\n5,6,7,\n",
        "| m | n | k |\n|---|---|---|\n| 4096 | 2 | 3 |\n| 5 | 6 | 7 |\n",
        "# mine\n4096x2x3\n5 X 6 X 7\n", "4096 2 3\r5 6 7\r",
        "op;m;n;k\na;4\u00a0096;2;3\nb;5.0E+00;6;7\nTotal;4101;8;10",
        R"([{"M": 4096, "n": 2.0, "k": "3"}, [5, 6, 7]])",
        R"({"shapes": ["4096x2x3", {"shape": "5x6x7", "batch": null}]})"}) {
    EXPECT_EQ(spelled(file), "f32_col_NN_4096x2x3 f32_col_NN_5x6x7") << file;
  }
}

TEST(ShapesFile, TakesAWholeCall) {
  EXPECT_EQ(
      spelled("m,n,k,Batch count,dtype,layout,trans_a,transB,ldc\n7,5,3,4,BF16,row major,t,0,9"),
      "bf16_row_TN_7x5x3_batch4_ldc9");
}

TEST(ShapesFile, RefusesWhatIsWrongOrAmbiguousByItsLine) {
  for (const auto& [file, message] :
       {std::pair{"m;n;k\n\n1,000;2;3", "line 3: '1,000' has two readings"},
        {"m,n,k\n1,2", "line 2: k is missing"},
        {"m,n,k\n4,096,2,3", "line 2: it has more cells"},
        {"m,n,k\n1,2,0", "line 2: k is 0"},
        {"m,n,k\n1,2.5,3", "line 2: '2.5' is not a whole number"},
        {"m,n,k\n#DIV/0!,2,3\n4,5,6", "line 2: '#DIV/0!' is not"},
        {"m,n,k\n4,5,6\n#N/A,2,3", "line 3: '#N/A' is not"},
        {"m,n,k,dtype\n1,2,3,fp8", "line 2: unknown dtype 'fp8'"},
        {"m,n,k,lda\n9,2,3,8", "line 2: lda is 8"},
        {"m,n,k,M\n1,2,3,4", "line 2: m is given twice"},
        {"m,n,k,note\n1,2,3,\"open\n4,5,6", "line 2: a quotation mark"},
        {"1x2x3\n4x5", "line 2: bad shape"},
        {"0x2x3\n4x5x6", "line 1: bad shape"},
        {"[[1, 2, 3], {}]", "entry 2: m is missing"},
        {"m,n,k\n", "no shape"}}) {
    EXPECT_TRUE(contains(usage_error_of([text = file] { parse_shapes_file(text); }), message));
  }
  std::string many = "m,n,k\n";
  for (std::size_t i = 0; i <= max_user_shapes; ++i) {
    many += "1,2,3\n";
  }
  EXPECT_TRUE(contains(usage_error_of([&] { parse_shapes_file(many); }), "limit of 1000"));
}

}  // namespace
}  // namespace gpuvet::test
