#include "reference/fp8.h"

#include <cmath>

#include <gtest/gtest.h>

#include "reference/error_bound.h"
#include "sim/gemm/element.h"

namespace gpuvet::test {
namespace {

constexpr std::array fp8_numbers{Number::e4m3, Number::e5m2, Number::e4m3_fnuz, Number::e5m2_fnuz};

double value_of_code(Number number, int code) {
  return decode_fp8(number, static_cast<std::byte>(code));
}

TEST(Fp8, EachFormatHasItsOwnLimits) {
  EXPECT_EQ(value_of_code(Number::e4m3, 0x7e), 448);
  EXPECT_EQ(value_of_code(Number::e4m3_fnuz, 0x7f), 240);
  EXPECT_EQ(value_of_code(Number::e5m2, 0xfb), -57'344);
  EXPECT_EQ(value_of_code(Number::e5m2, 0x7c), HUGE_VAL);
  EXPECT_EQ(value_of_code(Number::e5m2_fnuz, 0x7f), 57'344);
  EXPECT_EQ(value_of_code(Number::e4m3_fnuz, 1), 0x1p-10);
  EXPECT_EQ(value_of_code(Number::e5m2_fnuz, 1), 0x1p-17);
  EXPECT_EQ(encode_fp8(Number::e4m3_fnuz, -1e-9), std::byte{0});
  EXPECT_EQ(encode_fp8(Number::e4m3_fnuz, 1e9), std::byte{0x7f});
}

// The simulator's conversions are an independent implementation.
TEST(Fp8, EveryCodeRoundTripsAndMatchesTheSimulator) {
  for (const Number number : fp8_numbers) {
    const auto element = static_cast<sim::Element>(number);
    for (int code = 0; code < 256; ++code) {
      const auto byte = static_cast<std::byte>(code);
      const double value = decode_fp8(number, byte);
      double simulated = 0;
      sim::load<double>(element, &byte, {&simulated, 1});
      EXPECT_TRUE(value == simulated || (std::isnan(value) && std::isnan(simulated))) << code;
      EXPECT_TRUE(!std::isfinite(value) || encode_fp8(number, value) == byte) << code;
    }
  }
}

TEST(Fp8, AnUnsetElementIsNan) {
  for (const Number number : fp8_numbers) {
    EXPECT_TRUE(std::isnan(HostArray(number, 1)[0]));
  }
}

TEST(Fp8, OnlyTheRightOperandOfTheColumnMajorFormIsE5m2) {
  GemmProblem problem = with_storage({.dtype = DType::e5m2, .shape = {2, 2, 2}});
  const GemmInputs by_columns = random_inputs(problem, Values::reals, 1);
  EXPECT_EQ(by_columns.a.view().number, Number::e4m3);
  EXPECT_EQ(by_columns.b.view().number, Number::e5m2);
  EXPECT_EQ(by_columns.c.view().number, Number::bf16);
  problem.layout = Layout::row_major;
  EXPECT_EQ(random_inputs(problem, Values::reals, 1).a.view().number, Number::e5m2);
}

TEST(Fp8, ItsBoundAllowsForThirteenBitsAndLongSumsStayCheckable) {
  const auto problem = [](std::int64_t k) {
    return GemmProblem{.dtype = DType::e4m3, .shape = {16, 16, k}};
  };
  const double sums = std::pow(1 + 0x1p-12, 2 * (16 + 2)) - 1;
  EXPECT_NEAR(ErrorBound(problem(16), Values::reals)(1, 0), sums, 1e-9);
  EXPECT_TRUE(sums_are_exact(problem(28'672)));
  EXPECT_FALSE(sums_are_exact(problem(1 << 18)));
  EXPECT_FALSE(sums_are_exact(problem(8192), Values::cancelling));
}

}  // namespace
}  // namespace gpuvet::test
