#pragma once

#include <cstddef>

#include "core/enum_names.h"

namespace gpuvet {

/// How one element is stored.
enum class Number { f32, f64, f16, bf16, i8, u8, i32 };

struct NumberFormat {
  std::size_t bytes;
  int precision_bits;      // The implicit leading bit included; an integer's sign not.
  double smallest_normal;  // 0 for an integer.

  bool is_integer() const { return smallest_normal == 0; }
};

NumberFormat format_of(Number number);

/// The types of one GEMM. Where a name has two, the second is C's.
enum class DType { f32, f64, tf32, f16, bf16, f16_f32, bf16_f32, int8 };

constexpr EnumNames<DType, 8> names_of(DType /*tag*/) {
  return {{{DType::f32, "f32"},
           {DType::f64, "f64"},
           {DType::tf32, "tf32"},
           {DType::f16, "f16"},
           {DType::bf16, "bf16"},
           {DType::f16_f32, "f16f32"},
           {DType::bf16_f32, "bf16f32"},
           {DType::int8, "int8"}}};
}

/// Of A and B.
Number input_of(DType dtype);
/// Of C.
Number output_of(DType dtype);
/// Of the sums, and of alpha and beta: f32, f64 or i32.
Number accumulator_of(DType dtype);

/// The bits of A's and B's elements that take part, which for TF32 are fewer than are stored.
int used_input_bits(DType dtype);

/// The two that every BLAS has.
inline bool is_classic(DType dtype) {
  return dtype == DType::f32 || dtype == DType::f64;
}

/// alpha or beta as the library gets it.
double round_scalar(DType dtype, double value);

/// Memory filled with this byte reads as NaN in every floating-point format.
inline constexpr std::byte poison_byte{0xff};

}  // namespace gpuvet
