#include "loaders/custom/custom_gemm.h"

#include <map>

namespace gpuvet::custom {
namespace {

const std::map<DType, std::int32_t> type_bits{
    {DType::f32, GPUVET_F32},           {DType::f64, GPUVET_F64},
    {DType::tf32, GPUVET_TF32},         {DType::f16, GPUVET_F16},
    {DType::bf16, GPUVET_BF16},         {DType::f16_f32, GPUVET_F16_F32},
    {DType::bf16_f32, GPUVET_BF16_F32}, {DType::int8, GPUVET_INT8_INT32}};

class CustomGemm final : public Gemm {
 public:
  CustomGemm(const CustomApi& api, const gpuvet_gemm_info& info, Stream& stream)
      : api_(api),
        info_(info),
        stream_(stream.handle()),
        state_(api.create ? ask(api, api.create, stream_) : nullptr),
        owner_(api.destroy ? own(api, state_, api.destroy) : Resource()),
        wait_(stream) {}

  void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) override {
    if ((info_.types & bit_of(problem.dtype)) == 0) {
      abilities().require(problem.dtype);
    }
    in_column_major(problem, operands, [&](const GemmProblem& p, const GemmOperands& buffers) {
      const gpuvet_gemm_call call{.type = bit_of(p.dtype),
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
                                  .stream = stream_,
                                  .state = state_};
      const int status = api_.gemm(&call);
      if (status == GPUVET_DECLINED) {
        throw Unsupported(SkipReason::declined, "the library declines the problem");
      }
      if (status != GPUVET_SUCCESS) {
        throw VendorError(api_.gemm.name, status, "");
      }
    });
  }

  GemmAbilities abilities() const override { return {.types = types_in(info_.types)}; }

 private:
  static std::int32_t bit_of(DType dtype) {
    const auto found = type_bits.find(dtype);
    return found == type_bits.end() ? 0 : found->second;
  }

  gpuvet_matrix matrix(const Buffer& buffer, const Storage& storage, Number number) const {
    if (info_.platform == GPUVET_OPENCL) {
      return {buffer.handle(), storage.offset, storage.ld, storage.batch_stride};
    }
    return {static_cast<std::byte*>(buffer.handle()) + storage.offset * format_of(number).bytes, 0,
            storage.ld, storage.batch_stride};
  }

  const CustomApi& api_;
  const gpuvet_gemm_info& info_;
  void* stream_;
  void* state_;
  Resource owner_;
  ScopedWait wait_;
};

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

std::unique_ptr<Gemm> create_custom_gemm(const CustomApi& api, const gpuvet_gemm_info& info,
                                         Stream& stream) {
  return std::make_unique<CustomGemm>(api, info, stream);
}

}  // namespace gpuvet::custom
