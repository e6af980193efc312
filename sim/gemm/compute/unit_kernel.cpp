#include "sim/gemm/compute/unit_kernel.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

namespace gpuvet::sim {
namespace {

using Floats [[gnu::vector_size(16)]] = float;
using Integers [[gnu::vector_size(16)]] = std::int32_t;
using Doubles [[gnu::vector_size(32)]] = double;
using Longs [[gnu::vector_size(32)]] = std::int64_t;

constexpr std::int64_t panel_rows = tile_rows<float>;
constexpr std::size_t vectors_per_step = panel_rows * sizeof(float) / sizeof(Floats);
using Step = std::array<Floats, vectors_per_step>;

// Within these limits, no product, sum or scale of the vector kernel overflows or underflows f32.
constexpr float factor_limit = 0x1p48F;
constexpr float accumulator_limit = 0x1p100F;

// The next two functions have no early return, so that they vectorise.

/// True if each magnitude is 0, or from 1 / limit to limit. False for a NaN.
bool are_within(std::span<const float> values, float limit) {
  int outside = 0;
  for (const float value : values) {
    const float magnitude = std::abs(value);
    outside |= static_cast<int>(!(magnitude <= limit)) |
               (static_cast<int>(magnitude < 1 / limit) & static_cast<int>(magnitude != 0));
  }
  return outside == 0;
}

/// Returns the largest magnitude if all values are integers, and otherwise infinity.
double largest_integer(std::span<const float> values) {
  std::int32_t fractions = 0;
  std::int32_t largest = 0;
  for (const float value : values) {
    const float magnitude = std::abs(value);
    const float rounded = magnitude + 0x1p23F - 0x1p23F;
    fractions |= std::bit_cast<std::int32_t>(rounded - magnitude);
    largest = std::max(largest, std::bit_cast<std::int32_t>(magnitude));
  }
  return fractions == 0 ? std::bit_cast<float>(largest) : HUGE_VAL;
}

Floats larger(Floats first, Floats second) {
  return first > second ? first : second;
}

Floats broadcast(float value) {
  return Floats{value, value, value, value};
}

/// Returns 2^e for each value whose exponent is e, but at least `floor`.
Floats powers_of(Floats values, Floats floor) {
  return larger(std::bit_cast<Floats>(std::bit_cast<Integers>(values) & 0x7f80'0000), floor);
}

/// Like powers_of, but returns 0 for a zero factor, which does not affect the alignment.
Floats factor_powers(Floats values, float smallest_normal) {
  return powers_of(values, values == 0 ? Floats{} : broadcast(smallest_normal));
}

/// One step of k in a panel of A.
struct StepOfA {
  Step values;
  Step powers;
};

/// One step of k in a column of B, in every lane.
struct StepOfB {
  Floats value;
  Floats power;
  std::int64_t step;  // The index within the block.
};

/// `add_block` for all the rows of a panel at once. The aligned products are added as integers.
void add_block_to_panel(const MatrixUnit& unit, const StepOfA* a, std::span<const StepOfB> b,
                        float* memory) {
  Step accumulators;
  std::memcpy(accumulators.data(), memory, sizeof accumulators);
  Step largest;
  for (std::size_t v = 0; v < vectors_per_step; ++v) {
    largest[v] = powers_of(accumulators[v], broadcast(1 / accumulator_limit));
  }
  for (const StepOfB& right : b) {
    for (std::size_t v = 0; v < vectors_per_step; ++v) {
      largest[v] = larger(largest[v], a[right.step].powers[v] * right.power);
    }
  }
  Step scales;
  for (std::size_t v = 0; v < vectors_per_step; ++v) {
    scales[v] = static_cast<float>(1 << unit.alignment_bits) / largest[v];
  }
  std::array<Integers, vectors_per_step> products{};
  for (const StepOfB& right : b) {
    for (std::size_t v = 0; v < vectors_per_step; ++v) {
      products[v] +=
          __builtin_convertvector(a[right.step].values[v] * right.value * scales[v], Integers);
    }
  }
  const std::int64_t mantissa_mask = -(std::int64_t{1} << (53 - unit.sum_bits));
  for (std::size_t v = 0; v < vectors_per_step; ++v) {
    const Integers aligned = __builtin_convertvector(accumulators[v] * scales[v], Integers);
    const Doubles total =
        __builtin_convertvector(products[v], Doubles) + __builtin_convertvector(aligned, Doubles);
    const auto truncated =
        reinterpret_cast<Doubles>(reinterpret_cast<Longs>(total) & mantissa_mask);
    accumulators[v] = __builtin_convertvector(truncated, Floats) / scales[v];
  }
  std::memcpy(memory, accumulators.data(), sizeof accumulators);
}

/// Adds `count` steps of k from `first`, vectorised. Values must be within the limits above.
void add_steps_quickly(const MatrixUnit& unit, const PanelProduct& product, std::int64_t first,
                       std::int64_t count) {
  const auto& [a, b, depth, accumulators] = product;
  const std::int64_t rows = std::ssize(a.values) / depth;
  const auto smallest_a = static_cast<float>(smallest_normal(a.element));
  const auto smallest_b = static_cast<float>(smallest_normal(b.element));
  std::vector<StepOfA> left(rows / panel_rows * count);
  for (std::int64_t at = 0; at < std::ssize(left); ++at) {
    const auto index = panel_index<panel_rows>(at / count * panel_rows, first + at % count, depth);
    std::memcpy(left[at].values.data(), &a.values[index], sizeof(Step));
    std::ranges::transform(left[at].values, left[at].powers.begin(),
                           [&](Floats values) { return factor_powers(values, smallest_a); });
  }
  std::vector<StepOfB> right;
  right.reserve(count);
  for (std::int64_t j = 0; j < std::ssize(b.values) / depth; ++j) {
    right.clear();
    for (std::int64_t step = 0; step < count; ++step) {
      if (const float value = b.values[panel_index<tile_columns>(j, first + step, depth)];
          value != 0) {
        right.push_back({broadcast(value), factor_powers(broadcast(value), smallest_b), step});
      }
    }
    // A block of zeros cannot change an accumulator that the unit has produced.
    for (std::int64_t i = 0; i < rows && !right.empty(); i += panel_rows) {
      add_block_to_panel(unit, &left[i / panel_rows * count], right, &accumulators[i + j * rows]);
    }
  }
}

/// The scalar version of add_steps_quickly, for any values.
void add_steps(const MatrixUnit& unit, const PanelProduct& product, std::int64_t first,
               std::int64_t count) {
  const auto& [a, b, depth, accumulators] = product;
  const std::int64_t rows = std::ssize(a.values) / depth;
  std::vector<float> row(count);
  std::vector<float> column(count);
  for (std::int64_t at = 0; at < std::ssize(accumulators); ++at) {
    for (std::int64_t step = 0; step < count; ++step) {
      row[step] = a.values[panel_index<panel_rows>(at % rows, first + step, depth)];
      column[step] = b.values[panel_index<tile_columns>(at / rows, first + step, depth)];
    }
    accumulators[at] = add_block(unit, {row, a.element}, {column, b.element}, accumulators[at]);
  }
}

}  // namespace

bool is_exact_on(const MatrixUnit& unit, const PanelProduct& product) {
  const double limit = std::ldexp(1.0, std::min(unit.alignment_bits + 1, unit.sum_bits));
  const double products = static_cast<double>(product.depth) * largest_integer(product.a.values) *
                          largest_integer(product.b.values);
  return products < limit && products + largest_integer(product.accumulators) < limit;
}

void add_on(const MatrixUnit& unit, const PanelProduct& product) {
  const bool suits_vectors = are_within(product.a.values, factor_limit) &&
                             are_within(product.b.values, factor_limit) &&
                             are_within(product.accumulators, accumulator_limit);
  for (std::int64_t first = 0; first < product.depth; first += unit.block_size) {
    (suits_vectors ? add_steps_quickly : add_steps)(
        unit, product, first, std::min<std::int64_t>(unit.block_size, product.depth - first));
  }
}

}  // namespace gpuvet::sim
