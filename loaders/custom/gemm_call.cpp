#include "loaders/custom/gemm_call.h"

#include <map>

namespace gpuvet::custom {
namespace {

const std::map<DType, std::int32_t> type_bits{{DType::f32, GPUVET_F32},
                                              {DType::f64, GPUVET_F64},
                                              {DType::tf32, GPUVET_TF32},
                                              {DType::f16, GPUVET_F16},
                                              {DType::bf16, GPUVET_BF16},
                                              {DType::f16_f32, GPUVET_F16_F32},
                                              {DType::bf16_f32, GPUVET_BF16_F32},
                                              {DType::int8, GPUVET_INT8_INT32},
                                              {DType::e4m3, GPUVET_E4M3_BF16},
                                              {DType::e5m2, GPUVET_E5M2_BF16},
                                              {DType::e4m3_fnuz, GPUVET_E4M3FNUZ_BF16},
                                              {DType::e5m2_fnuz, GPUVET_E5M2FNUZ_BF16}};

}  // namespace

std::vector<DType> types_in(std::int32_t bits) {
  std::vector<DType> types;
  for (const auto& [dtype, bit] : type_bits) {
    if ((bits & bit) != 0) {
      types.push_back(dtype);
    }
  }
  return types;
}

gpuvet_gemm_call call_for(const GemmProblem& problem, const GemmOperands& operands,
                          bool has_addresses) {
  const auto matrix = [&](const Buffer& buffer, const Storage& storage, Number number) {
    gpuvet_matrix placed{buffer.handle(), storage.offset, storage.ld, storage.batch_stride};
    if (has_addresses) {
      placed.data = static_cast<std::byte*>(placed.data) + placed.offset * format_of(number).bytes;
      placed.offset = 0;
    }
    return placed;
  };
  gpuvet_gemm_call call{};
  in_column_major(problem, operands, [&](const GemmProblem& p, const GemmOperands& buffers) {
    call = {.type = type_bits.at(p.dtype),
            .transpose_a = is_transposed(p.transpose_a) ? 1 : 0,
            .transpose_b = is_transposed(p.transpose_b) ? 1 : 0,
            .m = p.shape.m,
            .n = p.shape.n,
            .k = p.shape.k,
            .batch = p.batch,
            .alpha = round_scalar(p.dtype, p.alpha),
            .beta = round_scalar(p.dtype, p.beta),
            .a = matrix(buffers.a, p.a, input_of(p.dtype)),
            .b = matrix(buffers.b, p.b, input_of(p.dtype)),
            .c = matrix(buffers.c, p.c, output_of(p.dtype)),
            .scale_a = static_cast<float>(p.scale_a),
            .scale_b = static_cast<float>(p.scale_b)};
  });
  return call;
}

}  // namespace gpuvet::custom
