#pragma once

#include <cstddef>

#include "core/enum_names.h"

namespace gpuvet {

/// How one element is stored. The first two of 8-bit floats are OCP's, and the last two gfx942's.
enum class Number { f32, f64, f16, bf16, i8, u8, i32, e4m3, e5m2, e4m3_fnuz, e5m2_fnuz };

struct NumberFormat {
  std::size_t bytes;
  int precision_bits;      // The implicit leading bit included; an integer's sign not.
  double smallest_normal;  // 0 for an integer.

  bool is_integer() const { return smallest_normal == 0; }
  bool is_fp8() const { return bytes == 1 && !is_integer(); }
};

NumberFormat format_of(Number number);

/// The types of one GEMM. Where a name has two, the second is C's. With FP8 inputs C is bf16.
enum class DType {
  f32,
  f64,
  tf32,
  f16,
  bf16,
  f16_f32,
  bf16_f32,
  int8,
  e4m3,
  e5m2,
  e4m3_fnuz,
  e5m2_fnuz,
};

constexpr EnumNames<DType, 12> names_of(DType /*tag*/) {
  return {{{DType::f32, "f32"},
           {DType::f64, "f64"},
           {DType::tf32, "tf32"},
           {DType::f16, "f16"},
           {DType::bf16, "bf16"},
           {DType::f16_f32, "f16f32"},
           {DType::bf16_f32, "bf16f32"},
           {DType::int8, "int8"},
           {DType::e4m3, "e4m3"},
           {DType::e5m2, "e5m2"},
           {DType::e4m3_fnuz, "e4m3fnuz"},
           {DType::e5m2_fnuz, "e5m2fnuz"}}};
}

/// Of A and B, but see right_input_of. Their elements always have the same size.
Number input_of(DType dtype);
/// Of the right operand of the column-major form. Only that one is ever E5M2, since cuBLASLt has no
/// product of two.
Number right_input_of(DType dtype);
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

inline bool is_fp8(DType dtype) {
  return format_of(input_of(dtype)).is_fp8();
}

/// alpha or beta as the library gets it.
double round_scalar(DType dtype, double value);

/// Memory filled with this byte reads as NaN in every floating-point format but FNUZ.
inline constexpr std::byte poison_byte{0xff};

}  // namespace gpuvet
