#include "model/dtype.h"

#include <cmath>

namespace gpuvet {

NumberFormat format_of(Number number) {
  switch (number) {
    case Number::f32: return {4, 24, 0x1p-126};
    case Number::f64: return {8, 53, 0x1p-1022};
    case Number::f16: return {2, 11, 0x1p-14};
    case Number::bf16: return {2, 8, 0x1p-126};
    case Number::i8: return {1, 7, 0};
    case Number::u8: return {1, 8, 0};
    case Number::e4m3: return {1, 4, 0x1p-6};
    case Number::e5m2: return {1, 3, 0x1p-14};
    case Number::e4m3_fnuz: return {1, 4, 0x1p-7};
    case Number::e5m2_fnuz: return {1, 3, 0x1p-15};
    case Number::i32: break;
  }
  return {4, 31, 0};
}

Number input_of(DType dtype) {
  switch (dtype) {
    case DType::f16:
    case DType::f16_f32: return Number::f16;
    case DType::bf16:
    case DType::bf16_f32: return Number::bf16;
    case DType::int8: return Number::i8;
    case DType::e4m3:
    case DType::e5m2: return Number::e4m3;
    case DType::e4m3_fnuz:
    case DType::e5m2_fnuz: return Number::e4m3_fnuz;
    default: return accumulator_of(dtype);
  }
}

Number right_input_of(DType dtype) {
  return dtype == DType::e5m2        ? Number::e5m2
         : dtype == DType::e5m2_fnuz ? Number::e5m2_fnuz
                                     : input_of(dtype);
}

Number output_of(DType dtype) {
  if (is_fp8(dtype)) {
    return Number::bf16;
  }
  return dtype == DType::f16 || dtype == DType::bf16 ? input_of(dtype) : accumulator_of(dtype);
}

Number accumulator_of(DType dtype) {
  return dtype == DType::f64 ? Number::f64 : dtype == DType::int8 ? Number::i32 : Number::f32;
}

int used_input_bits(DType dtype) {
  return format_of(dtype == DType::tf32 ? Number::f16 : input_of(dtype)).precision_bits;
}

double round_scalar(DType dtype, double value) {
  switch (accumulator_of(dtype)) {
    case Number::f64: return value;
    case Number::i32: return std::trunc(value);
    default: return static_cast<float>(value);
  }
}

}  // namespace gpuvet
