#include "reference/expectation.h"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

namespace gpuvet::test {
namespace {

HostArray array_of(const std::vector<double>& values, DType dtype = DType::f32) {
  HostArray array(input_of(dtype), static_cast<std::int64_t>(values.size()));
  for (std::size_t i = 0; i < values.size(); ++i) {
    array.set(static_cast<std::int64_t>(i), values[i]);
  }
  return array;
}

/// In column-major order.
std::vector<long double> values_of(const GemmProblem& problem, const GemmInputs& inputs) {
  std::vector<long double> values;
  for (const Expectation& expectation : expect_all(with_storage(problem), inputs)) {
    values.push_back(expectation.value);
  }
  return values;
}

TEST(Expectation, MatchesProductsWorkedByHand) {
  const GemmInputs inputs{Values::small_integers, array_of({1, 2, 3, 4}), array_of({1, -1, 2, 3}),
                          array_of({1, 2, 3, 4})};
  using Expected = std::vector<long double>;
  EXPECT_EQ(values_of({.shape = {2, 2, 2}}, inputs), (Expected{-2, -2, 11, 16}));
  EXPECT_EQ(values_of({.transpose_a = Transpose::yes, .shape = {2, 2, 2}}, inputs),
            (Expected{-1, -1, 8, 18}));
  EXPECT_EQ(
      values_of({.layout = Layout::row_major, .shape = {2, 2, 2}, .alpha = 2, .beta = -1}, inputs),
      (Expected{9, 19, 8, 14}));
}

TEST(Expectation, NeverReadsAnOperandWhoseScalarIsZero) {
  const HostArray poison(Number::f32, 1);
  ASSERT_TRUE(std::isnan(poison[0]));
  EXPECT_EQ(
      values_of({.shape = {1, 1, 1}}, {Values::reals, array_of({2}), array_of({3}), poison})[0], 6);
  EXPECT_EQ(values_of({.shape = {1, 1, 1}, .alpha = 0, .beta = 2},
                      {Values::reals, poison, poison, array_of({4})})[0],
            8);
}

TEST(Expectation, KeepsBitsThatTheTypeWouldLose) {
  for (const auto& [dtype, tiny] : {std::pair{DType::f32, 0x1p-40}, {DType::f64, 0x1p-60}}) {
    const GemmInputs inputs{Values::reals, array_of({1, tiny}, dtype), array_of({1, 1}, dtype),
                            HostArray(output_of(dtype), 1)};
    EXPECT_EQ(values_of({.dtype = dtype, .shape = {1, 1, 2}}, inputs)[0] - 1, tiny);
  }
}

TEST(Inputs, FollowTheSeed) {
  const GemmProblem problem = with_storage({.shape = {4, 4, 4}});
  const auto same_a = [&](std::uint64_t first, std::uint64_t second) {
    return std::ranges::equal(random_inputs(problem, Values::reals, first).a.bytes(),
                              random_inputs(problem, Values::reals, second).a.bytes());
  };
  EXPECT_TRUE(same_a(1, 1));
  EXPECT_FALSE(same_a(1, 2));
}

}  // namespace
}  // namespace gpuvet::test
