#pragma once

// How NVIDIA's matrix units (tensor cores) add products. docs/reference/simulator/matrix-units.md
// gives the sources.

#include <optional>
#include <span>

#include "sim/gemm/element.h"

namespace gpuvet::sim {

/// A unit adds a block of exact products to the accumulator in one step. It truncates each term to
/// the largest one's precision, adds them exactly, and truncates the sum.
struct MatrixUnit {
  int block_size = 0;      // N: the products in a block.
  int alignment_bits = 0;  // F: the bits that a term keeps below the largest exponent.
  int sum_bits = 0;        // P: the significant bits of the sum.

  bool operator==(const MatrixUnit&) const = default;
};

/// `sm` is 90 for sm_90, and f32 means TF32. Returns nullopt if there is no recording of that unit.
std::optional<MatrixUnit> matrix_unit_of(int sm, Element input);

/// The values of A or B, and the type that they were stored in.
struct Factors {
  std::span<const float> values;
  Element element = Element::f32;
};

/// Computes a.b + c as one step of the unit. Precondition: a and b have equal sizes, of at most
/// `block_size`.
float add_block(const MatrixUnit& unit, const Factors& a, const Factors& b, float c);

}  // namespace gpuvet::sim
