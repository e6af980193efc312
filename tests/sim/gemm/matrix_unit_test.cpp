#include "sim/gemm/compute/matrix_unit.h"

#include <cmath>
#include <map>
#include <random>

#include "sim/gemm/compute/job.h"
#include "tests/sim/support/mixed_gemm.h"

namespace gpuvet::sim {
namespace {

float block_on(int sm, Element element, const Floats& a, const Floats& b, float c) {
  return add_block(matrix_unit_of(sm, element).value(), {a, element}, {b, element}, c);
}

TEST(MatrixUnits, AlignByTheFactorsExponentsAndTruncateTowardZero) {
  using enum Element;
  // 1.5 x 1.5 has the exponent 0, although it is over 2, so a V100 keeps multiples of 2^-23.
  EXPECT_EQ(block_on(70, f16, {1.5, -1.5}, {1.5, 1.5}, 0x3p-24F), 0x1p-23F);
  EXPECT_EQ(block_on(70, f16, {1.5, -1.5}, {1.5, 1.5}, -0x3p-24F), -0x1p-23F);
  // A product of 0 has no exponent, and a subnormal factor has the smallest normal one.
  EXPECT_EQ(block_on(70, f16, {0}, {1024}, 0x1p-60F), 0x1p-60F);
  EXPECT_EQ(block_on(70, f16, {0x1p-24F}, {1}, 0x3p-38F), 0x1p-24F + 0x1p-37F);
  // An FP8 sum keeps 14 bits, even where every term fits.
  EXPECT_EQ(block_on(90, e4m3, {128, 128, 3}, {64, 64, 1}, 0), 16386);
  EXPECT_TRUE(std::isnan(block_on(90, f16, {INFINITY}, {0}, 1)));
  EXPECT_EQ(block_on(90, bf16, {0x1p100F}, {-0x1p100F}, 1), -INFINITY);
}

/// Runs A'B with the unit, and compares each output with `add_block` applied block by block.
void expect_blockwise(const MatrixUnit& unit, Element element, const std::function<float()>& draw) {
  constexpr std::size_t m = 11;
  constexpr std::size_t n = 5;
  constexpr std::size_t k = 531;
  std::vector<std::byte> bytes((m + n) * k * size_of(element));
  Floats values((m + n) * k);
  std::ranges::generate(values, draw);
  round_mantissa<float>(10, true, values);
  store<float>(element, values, bytes.data());
  load<float>(element, bytes.data(), values);
  Floats d(m * n);
  multiply({.m = m,
            .n = n,
            .k = k,
            .alpha = 1,
            .a = {bytes.data(), element, k, 0, true},
            .b = {&bytes[m * k * size_of(element)], element, k},
            .d = {reinterpret_cast<std::byte*>(d.data()), Element::f32, m},
            .accumulation = {.unit = unit}});
  for (std::size_t at = 0; at < d.size(); ++at) {
    float sum = 0;
    for (std::size_t first = 0; first < k; first += unit.block_size) {
      const std::size_t count = std::min<std::size_t>(unit.block_size, k - first);
      sum = add_block(unit, {{&values[at % m * k + first], count}, element},
                      {{&values[(m + at / m) * k + first], count}, element}, sum);
    }
    ASSERT_TRUE(d[at] == sum || (std::isnan(d[at]) && std::isnan(sum))) << d[at] << " for " << sum;
  }
}

TEST(MatrixUnits, EveryFastPathGivesTheSameBits) {
  using enum Element;
  std::mt19937 random(1);
  const auto integer = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  const auto real = [&](int low, int high) {
    return std::ldexp(static_cast<float>(integer(-2047, 2047)) / 1024, integer(low, high));
  };
  const std::map<std::string, std::function<float()>> draws{
      {"small integers", [&] { return static_cast<float>(integer(-4, 4)); }},
      {"sums that outgrow 14 bits", [&] { return static_cast<float>(integer(6, 7)); }},
      {"sums that outgrow 24 bits", [&] { return static_cast<float>(integer(200, 255)); }},
      {"the largest mantissas", [] { return 2047.0F / 1024; }},
      {"reals", [&] { return real(-2, 2); }},
      {"sparse reals", [&] { return integer(0, 15) == 0 ? real(-2, 2) : 0; }},
      {"subnormal f16", [&] { return real(-24, -12); }},
      {"tiny", [&] { return real(-70, -50); }},
      {"huge", [&] { return real(40, 64); }},
      {"a few NaN", [&] { return integer(0, 2000) == 0 ? NAN : real(-2, 2); }}};
  for (const auto& [sm, element] :
       {std::pair{70, f16}, {80, f32}, {89, e5m2}, {90, e4m3}, {90, f16}, {100, bf16}}) {
    for (const auto& [name, draw] : draws) {
      SCOPED_TRACE(name + " on sm_" + std::to_string(sm));
      expect_blockwise(matrix_unit_of(sm, element).value(), element, draw);
    }
  }
}

/// Measures the unit's block size N and alignment bits F through cuBLAS or rocBLAS.
class MatrixUnitOfDevice : public MixedGemmTest {
 protected:
  using Measured = std::pair<int, int>;

  /// N and F, or 0 and 0 for IEEE arithmetic.
  Measured measure(void* handle, Element element) const {
    // 2^24 - 2^24 + a last term, which is lost if it is in the same block and too small.
    const auto keeps = [&](int position, int exponent) {
      Dot dot{Floats(position + 1), Floats(position + 1, 4096), element};
      dot.a[0] = 4096;
      dot.a[1] = -4096;
      dot.a[position] = std::ldexp(1.0F, exponent);
      dot.b[position] = 1;
      return result_of(handle, dot) != 0;
    };
    if (keeps(2, -8)) {
      return {};
    }
    Measured found{2, 20};
    while (found.first < 64 && !keeps(found.first, -8)) {
      ++found.first;
    }
    while (keeps(2, 24 - found.second - 1)) {
      ++found.second;
    }
    return found;
  }

  void expect_units(const std::string& architecture, Measured f16, Measured bf16,
                    Measured tf32) const {
    expect_under(R"("devices": [{"architecture": ")" + architecture + "\"}]", [&](void* handle) {
      EXPECT_EQ(measure(handle, Element::f16), f16);
      EXPECT_EQ(measure(handle, Element::bf16), bf16);
      EXPECT_EQ(measure(handle, Element::f32), Measured());
      set_math(handle, fast_math());
      EXPECT_EQ(measure(handle, Element::f32), tf32);
      set_math(handle, 2);  // Pedantic.
      EXPECT_EQ(measure(handle, Element::f16), Measured());
    });
  }
};

using NvidiaMatrixUnit = MatrixUnitOfDevice;
INSTANTIATE_TEST_SUITE_P(Vendors, NvidiaMatrixUnit, testing::Values("nvidia"));
using AmdMatrixUnit = MatrixUnitOfDevice;
INSTANTIATE_TEST_SUITE_P(Vendors, AmdMatrixUnit, testing::Values("amd"));

TEST_P(NvidiaMatrixUnit, V100) {
  expect_units("sm_70", {4, 23}, {}, {});
}

TEST_P(NvidiaMatrixUnit, A100) {
  expect_units("sm_80", {8, 24}, {8, 24}, {4, 24});
}

TEST_P(NvidiaMatrixUnit, Ada) {
  expect_units("sm_89", {8, 24}, {8, 24}, {4, 24});
}

TEST_P(NvidiaMatrixUnit, H100) {
  expect_units("sm_90", {16, 25}, {16, 25}, {8, 25});
}

TEST_P(NvidiaMatrixUnit, B200) {
  expect_units("sm_100", {16, 25}, {16, 25}, {8, 25});
}

TEST_P(NvidiaMatrixUnit, IsIeeeWhereNoneWasRecorded) {
  expect_units("sm_75", {}, {}, {});
}

TEST_P(AmdMatrixUnit, IsIeee) {
  expect_units("gfx942", {}, {}, {});
}

}  // namespace
}  // namespace gpuvet::sim
