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

TEST(Expectation, SamplesTheCornersAndLastTilesWithTheFullReferencesValues) {
  const GemmProblem problem = with_storage({.shape = {300, 70, 5}, .batch = 3, .batched = true});
  const GemmInputs inputs = random_inputs(problem, Values::small_integers, 1);
  const std::vector<Expectation> all = expect_all(problem, inputs);
  const std::vector<Expectation> sample = expect_sample(problem, inputs, 1);
  EXPECT_LT(sample.size(), 600);
  for (const Expectation& e : sample) {
    ASSERT_EQ(e.value, all[(e.member * 70 + e.column) * 300 + e.row].value);
  }
  for (const auto& place : {std::array<std::int64_t, 3>{0, 0, 0},
                            {0, 299, 0},
                            {0, 0, 69},
                            {2, 299, 69},
                            {2, 256, 64},
                            {0, 288, 68}}) {
    EXPECT_TRUE(std::ranges::any_of(sample, [&](const Expectation& e) {
      return std::array{e.member, e.row, e.column} == place;
    }));
  }
}

std::int64_t count_subnormals(const HostArray& array) {
  const NumberFormat format = format_of(array.view().number);
  std::vector<double> values(array.bytes().size() / format.bytes);
  array.view().read(0, values);
  return std::ranges::count_if(
      values, [&](double value) { return value != 0 && std::abs(value) < format.smallest_normal; });
}

// The error bounds do not hold for them. One uniform real in 16,384 would be subnormal in f16.
TEST(Inputs, AreNeverSubnormal) {
  for (const auto& [dtype, type_name] : names_of(DType{})) {
    for (const auto& [values, values_name] : names_of(Values{})) {
      if (dtype == DType::int8 && !are_integers(values)) {
        continue;
      }
      for (const Layout layout : {Layout::column_major, Layout::row_major}) {
        GemmProblem problem{.shape = {256, 256, 256}};
        problem.dtype = dtype;
        problem.layout = layout;
        problem.beta = 1;
        problem = with_storage(problem);
        const GemmInputs inputs = random_inputs(problem, values, 1);
        Random random(2);  // NOLINT(cert-msc*): the same inputs each time
        const HostArray alone = random_matrix(input_of(dtype), problem.view_a(), values, random);
        for (const HostArray* array : {&inputs.a, &inputs.b, &inputs.c, &alone}) {
          EXPECT_EQ(count_subnormals(*array), 0) << type_name << ", " << values_name;
        }
      }
    }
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
