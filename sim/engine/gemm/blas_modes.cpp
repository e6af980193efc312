#include "sim/engine/gemm/blas_modes.h"

#include "sim/engine/errors.h"

namespace gpuvet::sim {
namespace {

enum CublasMath {
  tensor_op_math = 1,
  pedantic_math = 2,
  tf32_math = 3,
  emulated_f32_math = 4,
  emulated_f64_math = 8,
  no_narrow_reduction = 16,
};
constexpr int rocblas_xf32_math = 1;

bool is_cublas_math(int value, int release) {
  const int kind = value & ~no_narrow_reduction;
  const int emulations =
      (release >= 12 ? emulated_f32_math : 0) | (release >= 13 ? emulated_f64_math : 0);
  return (kind >= 0 && kind <= tf32_math) || (kind & ~emulations) == 0;
}

InputPrecision precision_of(Vendor vendor, int math_mode) {
  const int kind = math_mode & ~no_narrow_reduction;
  const bool fast = vendor == Vendor::amd ? kind == rocblas_xf32_math
                                          : kind == tensor_op_math || kind == tf32_math;
  return fast ? InputPrecision::tf32 : InputPrecision::full;
}

}  // namespace

void set_mode(const Call& call, const DeviceSpec& device, BlasContext& context, BlasMode mode,
              int value) {
  if (call.vendor == Vendor::nvidia) {
    require(mode == BlasMode::math ? is_cublas_math(value, call.release) : value == 0 || value == 1,
            Status::invalid_value);
  } else if (mode == BlasMode::math && value != 0) {
    const bool has_xf32 = device.major == 9 && device.minor == 4;
    if (value != rocblas_xf32_math || !has_xf32) {
      return;  // rocBLAS ignores the mode but returns success.
    }
  }
  context.mode(mode) = value;
}

Permissions permissions_of(Vendor vendor, const DeviceSpec& device, const BlasContext& context,
                           const GemmCall& call) {
  const bool pedantic = call.precision == InputPrecision::full || context.math == pedantic_math;
  Permissions permissions{.narrow_reduction = vendor == Vendor::nvidia && !pedantic &&
                                              context.math < no_narrow_reduction,
                          .atomics = context.atomics != 0};
  const InputPrecision precision = call.precision == InputPrecision::from_handle
                                       ? precision_of(vendor, context.math)
                                       : call.precision;
  // TF32 needs Ampere, the MI300 or later.
  const bool has_tf32 =
      vendor == Vendor::nvidia ? device.major >= 8 : device.major == 9 && device.minor >= 4;
  if (call.a.element == Element::f32 && precision != InputPrecision::full && has_tf32) {
    permissions.f32_input_bits = precision == InputPrecision::bf16 ? 7 : 10;
  }
  // A pedantic call needs IEEE arithmetic, and f32 inputs use a matrix unit only at reduced
  // precision.
  if (vendor == Vendor::nvidia && !pedantic && call.scalar == Element::f32 &&
      (call.a.element != Element::f32 || permissions.f32_input_bits)) {
    permissions.matrix_unit =
        matrix_unit_of(10 * device.major + device.minor,
                       permissions.f32_input_bits == 7 ? Element::bf16 : call.a.element);
  }
  return permissions;
}

}  // namespace gpuvet::sim
