#include "sim/gemm/compute/matrix_unit.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace gpuvet::sim {
namespace {

struct RecordedUnit {
  int sm;
  int input_bytes;
  MatrixUnit unit;
};

// Rows are {sm, input bytes, unit}. TF32 has 4 bytes, f16 and bf16 have 2, and FP8 has 1.
constexpr auto recorded_units = std::to_array<RecordedUnit>({
    {70, 2, {4, 23, 24}},
    {80, 2, {8, 24, 24}},
    {80, 4, {4, 24, 24}},
    {89, 1, {16, 13, 14}},
    {89, 2, {8, 24, 24}},
    {89, 4, {4, 24, 24}},
    {90, 1, {32, 13, 14}},
    {90, 2, {16, 25, 24}},
    {90, 4, {8, 25, 24}},
    {100, 2, {16, 25, 24}},
    {100, 4, {8, 25, 24}},
});

// An aligned product is below 2^(F + 2), and unit_kernel.cpp adds a block of them in 32 bits.
static_assert(std::ranges::all_of(recorded_units, [](const RecordedUnit& recorded) {
  return recorded.unit.block_size <= 1 << (29 - recorded.unit.alignment_bits);
}));

/// A subnormal number has the exponent of the smallest normal one.
int exponent_of(float value, Element element) {
  return std::ilogb(std::max<double>(std::abs(value), smallest_normal(element)));
}

}  // namespace

std::optional<MatrixUnit> matrix_unit_of(int sm, Element input) {
  const bool is_served = input == Element::f16 || (input == Element::bf16 && sm >= 80) ||
                         input == Element::f32 || is_8_bit_float(input);
  for (const RecordedUnit& recorded : recorded_units) {
    if (is_served && recorded.sm == sm && recorded.input_bytes == size_of(input)) {
      return recorded.unit;
    }
  }
  return std::nullopt;
}

float add_block(const MatrixUnit& unit, const Factors& a, const Factors& b, float c) {
  const auto product = [&](std::size_t i) { return double{a.values[i]} * b.values[i]; };
  double sum = c;
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    sum += product(i);
  }
  if (!std::isfinite(sum)) {
    return static_cast<float>(sum);
  }

  constexpr int below_any_product = -300;
  int largest = c != 0 ? exponent_of(c, Element::f32) : below_any_product;
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    if (product(i) != 0) {
      largest = std::max(largest,
                         exponent_of(a.values[i], a.element) + exponent_of(b.values[i], b.element));
    }
  }
  const double scale = std::ldexp(1.0, unit.alignment_bits - largest);
  sum = std::trunc(c * scale);
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    sum += std::trunc(product(i) * scale);
  }
  round_mantissa<double>(unit.sum_bits - 1, true, {&sum, 1});
  return static_cast<float>(sum / scale);
}

}  // namespace gpuvet::sim
