#pragma once

#include <array>
#include <cstddef>

#include "core/enum_names.h"

namespace gpuvet {

/// The storage format of one element. e4m3 and e5m2 are the OCP formats; gfx942 uses the FNUZ ones.
enum class Number { f32, f64, f16, bf16, i8, u8, i32, e4m3, e5m2, e4m3_fnuz, e5m2_fnuz };

struct NumberFormat {
  std::size_t bytes;
  int precision_bits;      // Includes a float's implicit bit, but not an integer's sign.
  double smallest_normal;  // 0 for an integer.

  bool is_integer() const { return smallest_normal == 0; }
  bool is_fp8() const { return bytes == 1 && !is_integer(); }
};

NumberFormat format_of(Number number);

/// The combination of types in a GEMM. In a name such as f16_f32, the second type is the output's.
/// With FP8 inputs and no second type, the output is bf16.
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
  f16_acc16,  // HGEMM: the sums, alpha and beta are f16 too.
  e4m3_f16,
  e4m3_fnuz_f16,
  int8_i8,  // The i32 sums are scaled in f32, and then rounded and saturated.
  // The weight types: only A has this format, and B and C are f32. See model/layer.h.
  f32_weights,
  f16_weights,
  bf16_weights,
  q4_0,
  q5_0,
  q5_1,
  q8_0,
  q4_k,
  q5_k,
  q6_k,
  mxfp4,
};

constexpr EnumNames<DType, 27> names_of(DType /*tag*/) {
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
           {DType::e5m2_fnuz, "e5m2fnuz"},
           {DType::f16_acc16, "f16acc16"},
           {DType::e4m3_f16, "e4m3f16"},
           {DType::e4m3_fnuz_f16, "e4m3fnuzf16"},
           {DType::int8_i8, "int8i8"},
           {DType::f32_weights, "f32w"},
           {DType::f16_weights, "f16w"},
           {DType::bf16_weights, "bf16w"},
           {DType::q4_0, "q4_0"},
           {DType::q5_0, "q5_0"},
           {DType::q5_1, "q5_1"},
           {DType::q8_0, "q8_0"},
           {DType::q4_k, "q4_k"},
           {DType::q5_k, "q5_k"},
           {DType::q6_k, "q6_k"},
           {DType::mxfp4, "mxfp4"}}};
}

/// True for the types of a layer, which only ggml's targets run. The functions below that return a
/// Number describe its activations and output; weight_format_of() describes its weights.
constexpr bool is_weight_type(DType dtype) {
  return dtype >= DType::f32_weights;
}

/// The types that every suite sweeps, and that `--dtype all` means. The others are there because
/// programs' logs have them: they run when named, and in a few cases of their own.
inline constexpr std::array standard_types{
    DType::f32,      DType::f64,  DType::tf32, DType::f16,  DType::bf16,      DType::f16_f32,
    DType::bf16_f32, DType::int8, DType::e4m3, DType::e5m2, DType::e4m3_fnuz, DType::e5m2_fnuz};

/// The format of A, and of B except as right_input_of() says. Both always have the same size.
Number input_of(DType dtype);
/// The format of the right operand in column-major form. Only this operand can be E5M2, because
/// cuBLASLt cannot multiply two E5M2 matrices.
Number right_input_of(DType dtype);
/// The format of C.
Number output_of(DType dtype);
/// The format of the accumulator: f16, f32, f64 or i32.
Number accumulator_of(DType dtype);
/// The format of alpha and beta. It is the accumulator's, except in int8i8.
Number scalar_of(DType dtype);
/// The format of a bias. It is the output's, except in int8i8.
Number bias_of(DType dtype);

/// The precision, in bits, at which inputs are multiplied. For TF32 it is less than is stored.
int used_input_bits(DType dtype);

/// True for f32 and f64, which every BLAS supports.
inline bool is_f32_or_f64(DType dtype) {
  return dtype == DType::f32 || dtype == DType::f64;
}

inline bool is_fp8(DType dtype) {
  return format_of(input_of(dtype)).is_fp8();
}

inline bool has_int8_inputs(DType dtype) {
  return input_of(dtype) == Number::i8;
}

/// Rounds alpha, beta or a scale to the type in which the library receives it.
double round_scalar(DType dtype, double value);

/// Memory filled with this byte reads as NaN in every floating-point format but FNUZ.
inline constexpr std::byte poison_byte{0xff};

}  // namespace gpuvet
