#include "reference/projection.h"

#include <cmath>

#include <rapidcheck.h>

#include "reference/output_check.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

HostArray right_answer(const GemmProblem& problem, const GemmInputs& inputs) {
  HostArray output = inputs.c;
  for (const Expectation& e : expect_all(problem, inputs)) {
    output.set(problem.view_c().index(e.batch_index, e.row, e.column),
               static_cast<double>(e.value));
  }
  return output;
}

TEST(Projection, PassesEigensAnswerAndLocatesAnyOneWrongElement) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const auto below = [](std::int64_t limit) { return *rc::gen::inRange<std::int64_t>(0, limit); };
    const GemmProblem problem =
        with_storage({*rc::gen::element(DType::f32, DType::f64, DType::f16_f32, DType::int8),
                      static_cast<Layout>(below(2)),
                      static_cast<Transpose>(below(2)),
                      static_cast<Transpose>(below(2)),
                      {below(30) + 1, below(30) + 1, below(30)},
                      below(3) + 1,
                      true,
                      static_cast<double>(below(5) - 2),
                      static_cast<double>(below(3))},
                     below(3));
    const GemmInputs inputs = random_inputs(problem, Values::small_integers, seed);
    HostArray output = right_answer(problem, inputs);
    RC_ASSERT(find_inexact_rows_and_columns(problem, inputs, output.view(), seed).rows.empty());

    const auto [batch_index, row, column] =
        std::array{below(problem.batch), below(problem.shape.m), below(problem.shape.n)};
    const std::int64_t index = problem.view_c().index(batch_index, row, column);
    output.set(index,
               output[index] +
                   (problem.dtype == DType::int8 ? 1 : *rc::gen::element(1.0, 0.25, std::nan(""))));
    const Selection lines = find_inexact_rows_and_columns(problem, inputs, output.view(), seed);
    RC_ASSERT(lines.batch_indices == Indices{batch_index} && lines.rows == Indices{row} &&
              lines.columns == Indices{column});
  }));
}

TEST(Projection, FindsTwoErrorsThatWouldCancelInAPlainSum) {
  const GemmProblem problem = with_storage({.shape = {40, 40, 40}});
  const GemmInputs inputs = random_inputs(problem, Values::small_integers, 1);
  HostArray output = right_answer(problem, inputs);
  for (const auto& [index, error] : {std::pair{0, 1}, {1, -1}, {40, -1}, {41, 1}}) {
    output.set(index, output[index] + error);
  }
  EXPECT_TRUE(contains(check_output(problem, inputs, output.view(), 1).defect.value_or(""),
                       "4 of 1600 elements wrong, in rows 0-1 and columns 0-1"));
}

TEST(Projection, LetsANarrowOutputBeRoundedButNotWrong) {
  const GemmProblem problem = with_storage({.dtype = DType::bf16, .shape = {9, 9, 4096}});
  const GemmInputs inputs = random_inputs(problem, Values::cancelling, 1);
  HostArray output = right_answer(problem, inputs);
  ASSERT_FALSE(find_inexact_rows_and_columns(problem, inputs, output.view(), 1).rows.empty());
  EXPECT_EQ(check_output(problem, inputs, output.view(), 1).defect, std::nullopt);
  output.set(5, output[5] + 64);
  EXPECT_NE(check_output(problem, inputs, output.view(), 1).defect, std::nullopt);
}

TEST(MantissaProbe, CountsTheBitsThatSurviveHoweverLongTheSum) {
  const GemmProblem problem = with_storage({.shape = {30, 30, 20'000}});
  const GemmInputs inputs = random_inputs(problem, Values::one_product, 1);
  const OutputCheckResult whole =
      check_output(problem, inputs, right_answer(problem, inputs).view(), 1);
  EXPECT_EQ(whole.defect, std::nullopt);
  EXPECT_EQ(whole.effective_bits, 24);

  GemmInputs cut = inputs;
  for (std::size_t byte = 0; byte < cut.a.bytes().size(); byte += sizeof(float)) {
    cut.a.bytes()[byte] = std::byte{0};
  }
  const OutputCheckResult lossy =
      check_output(problem, inputs, right_answer(problem, cut).view(), 1);
  EXPECT_NE(lossy.defect, std::nullopt);
  EXPECT_EQ(lossy.effective_bits, 15);
}

}  // namespace
}  // namespace gpuvet::test
