#pragma once

// The comparison of a whole output with an expected one. kernels/device/compare.cu is its twin.

#include <cmath>
#include <optional>
#include <string>

#include "model/gemm_problem.h"
#include "reference/host_array.h"

namespace gpuvet {

/// How far an element may lie from its expected value. The default allows no difference.
struct Tolerance {
  double exact_below = 0;  // An expected value of a smaller magnitude must be met exactly.
  double absolute = 0;
  double relative = 0;

  double at(double expected) const {
    const double size = std::abs(expected);
    return size < exact_below ? 0 : absolute + relative * size;
  }
};

/// Memory filled with this byte holds no right answer: NaN, or an integer near the lowest.
constexpr std::byte unwritten_byte(Number number) {
  return number == Number::i32 ? std::byte{0x80} : poison_byte;
}

/// An element is unwritten or not finite if its bits under `mask` equal `bits`.
struct UnwrittenBits {
  std::uint64_t mask;
  std::uint64_t bits;
};

UnwrittenBits unwritten_bits(Number number);

struct Mismatch {
  std::int64_t count = 0;  // Of wrong elements.
  std::int64_t index = 0;  // Of one of them, in its buffer.
};

/// Every element of `output` must be written, finite and within the tolerance, and its padding must
/// have the bits of the expected padding. Both hold padded_elements(view) elements.
std::optional<Mismatch> find_mismatch(const MatrixView& view, ArrayView output, ArrayView expected,
                                      const Tolerance& tolerance);

/// Such as "C(3, 0): expected exactly 7, got 8", for the element at `index` of one matrix.
std::string describe_wrong_element(const MatrixView& view, Number number, std::int64_t index,
                                   double got, double expected, const Tolerance& tolerance);

}  // namespace gpuvet
