#include "reference/layer/layer_test_data.h"

#include <map>
#include <set>

#include <gtest/gtest.h>

#include "core/error.h"
#include "model/problem_id.h"
#include "tests/reference/layer_paths.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

constexpr std::array layer_forms{"q4_0_col_TN_5x3x96_lda160_ldb101",
                                 "f16w_col_NT_5x3x37_lda7_ldb4",
                                 "f32w_col_TN_1x1x1",
                                 "f32w_col_TN_600x1x5",
                                 "f32w_col_TN_251x1x3_batch2",
                                 "f32w_col_TN_2x150x70",
                                 "f16w_col_TN_3x2x200_batch6_broadcast3",
                                 "f16w_col_TN_3x2x40_batch4_lda160_stridea40",
                                 "f16w_col_TN_3x2x40_batch3_strideb0",
                                 "q8_0_col_TN_3x2x64_batch3_stridea0",
                                 "mxfp4_col_TN_3x9x160_experts6_used2",
                                 "q5_1_col_TN_3x5x160_experts4_used4_expertinputs"};

std::vector<float> right_output(const GemmProblem& problem, const LayerTestData& data) {
  return EmulatedLayer(problem, data.inputs().weights).run(data.inputs());
}

TEST(LayerTestData, EveryFormPassesAndEveryElementIsChecked) {
  for (const char* id : layer_forms) {
    for (const LayerValues values : {LayerValues::exact, LayerValues::reals}) {
      const GemmProblem problem = parse_problem(id);
      const LayerTestData data(problem, values, 1);
      std::vector<float> output = right_output(problem, data);
      ASSERT_EQ(data.check(output).defect, std::nullopt) << id;
      for (float& element : output) {
        const float right = std::exchange(element, NAN);
        ASSERT_TRUE(data.check(output).defect) << id;
        element = right;
      }
    }
  }
}

TEST(LayerTestData, EveryWeightOfAUsedMatrixCountsInTheRounds) {
  for (const char* id : layer_forms) {
    const GemmProblem problem = parse_problem(id);
    const MatrixView b = problem.view_b();
    const std::int64_t width = problem.view_d().columns;
    LayerTestData data(problem, LayerValues::exact, 2);
    std::map<std::int64_t, std::set<std::int64_t>> met;
    for (int round = 0; round < exact_rounds(problem); ++round) {
      data.set_round(round);
      const auto& [weights, activations, ids] = data.inputs();
      for (std::int64_t column = 0; column < width * b.batch; ++column) {
        const std::int64_t member = column / width;
        for (std::int64_t i = 0; i < b.rows; ++i) {
          if (activations[b.index(member, i, column % width / (width / b.columns))] != 0) {
            met[ids.empty() ? member / problem.layer.broadcast : ids[column]].insert(i);
          }
        }
      }
    }
    for (const auto& [matrix, positions] : met) {
      EXPECT_EQ(std::ssize(positions), problem.shape.k) << id;
    }
  }
}

TEST(LayerTestData, MoreTokensNeedFewerRounds) {
  EXPECT_EQ(exact_rounds(parse_problem("q4_k_col_TN_8x1x512")), 16);
  EXPECT_EQ(exact_rounds(parse_problem("q4_k_col_TN_8x3x512")), 6);
  EXPECT_EQ(exact_rounds(parse_problem("q4_k_col_TN_8x16x512")), 1);
}

TEST(LayerTestData, TheEndOfKCountsInTheFirstRound) {
  const LayerTestData data(parse_problem("q8_0_col_TN_1x1x4096"), LayerValues::exact, 3);
  EXPECT_EQ(std::ranges::count(std::span(data.inputs().activations).last(4), 0.0F), 0);
}

TEST(LayerTestData, TheDataDependOnTheSeedAndNotOnHowARoundIsReached) {
  const GemmProblem problem = parse_problem("q5_0_col_TN_4x1x128");
  LayerTestData moved(problem, LayerValues::exact, 4);
  moved.set_round(2);
  const LayerTestData made(problem, LayerValues::exact, 4, 2);
  EXPECT_EQ(moved.inputs().weights, made.inputs().weights);
  EXPECT_EQ(moved.inputs().activations, made.inputs().activations);
  EXPECT_NE(LayerTestData(problem, LayerValues::exact, 5).inputs().weights, made.inputs().weights);
}

TEST(LayerTestData, MatricesDifferEvenIfTheirSizeIsAPeriod) {
  const LayerTestData data(parse_problem("f32w_col_TN_251x127x2_batch2"), LayerValues::exact, 6);
  const auto halves_are_equal = [](const auto& values) {
    return std::equal(values.begin() + std::ssize(values) / 2, values.end(), values.begin());
  };
  EXPECT_FALSE(halves_are_equal(data.inputs().weights));
  EXPECT_FALSE(halves_are_equal(data.inputs().activations));
}

TEST(LayerTestData, ExpertsAreDistinctInATokenAndUnevenlySpread) {
  const LayerTestData data(parse_problem("f16w_col_TN_1x200x8_experts8_used2"), LayerValues::exact,
                           7);
  const std::vector<std::int32_t>& ids = data.inputs().expert_ids;
  std::array<int, 8> uses{};
  for (std::size_t i = 0; i < ids.size(); ++i) {
    EXPECT_NE(ids[i], ids[i ^ 1]);
    ++uses.at(ids[i]);
  }
  std::ranges::sort(uses);
  EXPECT_EQ(uses[0], 0);
  EXPECT_GT(uses[7], 3 * uses[1]);
}

TEST(LayerTestData, PaddingIsFiniteAndShowsIfItIsRead) {
  const LayerTestData data(parse_problem("q4_0_col_TN_4x2x32_lda64_ldb40"), LayerValues::exact, 8);
  for (const float weight : decode_weights(DType::q4_0, data.inputs().weights)) {
    ASSERT_TRUE(std::isfinite(weight));
  }
  for (const char* misread : {"q4_0_col_TN_4x2x32_lda64", "q4_0_col_TN_4x2x32_ldb40"}) {
    const std::vector<float> output = right_output(parse_problem(misread), data);
    EXPECT_TRUE(data.check(output).defect) << misread;
    EXPECT_TRUE(std::isfinite(data.check(output).worst_error)) << misread;
  }
}

TEST(LayerTestData, AnIgnoredBatchStrideShowsEvenIfAWholeMatrixFitsInTheGap) {
  const LayerTestData data(parse_problem("q4_0_col_TN_4x2x32_batch2_stridea256"),
                           LayerValues::exact, 8);
  EXPECT_TRUE(data.check(right_output(parse_problem("q4_0_col_TN_4x2x32_batch2"), data)).defect);
}

TEST(LayerTestData, AFailureNamesTheRowsTokensAndExpert) {
  const GemmProblem problem = parse_problem("f16w_col_TN_8x3x32_experts4_used2");
  const LayerTestData data(problem, LayerValues::exact, 9);
  std::vector<float> output = right_output(problem, data);
  std::fill_n(output.begin() + 26, 4, NAN);  // Rows 2 to 5 of the second token's second expert.
  const std::string expert = "expert " + std::to_string(data.inputs().expert_ids[3]);
  const LayerCheck check = data.check(output);
  EXPECT_TRUE(contains(*check.defect, "row 2, token 1, " + expert + ": expected "));
  EXPECT_TRUE(contains(*check.defect,
                       "got NaN\n4 of 48 elements wrong, in rows 2-5 and token 1 of " + expert));
  EXPECT_EQ(check.worst_error, INFINITY);
}

TEST(LayerTestData, TheFiguresMeasureTheError) {
  const GemmProblem problem = parse_problem("f32w_col_TN_600x2x1");
  const LayerTestData data(problem, LayerValues::reals, 10);
  std::vector<float> output = right_output(problem, data);
  std::ranges::transform(output, output.begin(), [](float x) { return x * 1.01F; });
  EXPECT_NEAR(data.check(output).worst_error, 1e-2, 1e-6);
  EXPECT_NEAR(data.check(output).normalised_mse, 1e-4, 1e-8);
}

TEST(LayerTestData, RefusesWhatItCannotCheck) {
  EXPECT_THROW(parse_problem("f16w_col_TN_4x2x8_batch2_stridea8"), UsageError);
  const LayerTestData data(parse_problem("f16w_col_TN_4x2x8"), LayerValues::exact, 1);
  EXPECT_THROW(data.check(std::vector<float>(7)), std::invalid_argument);
}

}  // namespace
}  // namespace gpuvet::test
