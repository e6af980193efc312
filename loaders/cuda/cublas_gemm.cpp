#include "loaders/common/handle_gemm.h"
#include "loaders/common/required_types.h"
#include "loaders/cuda/platform.h"

namespace gpuvet::cuda {
namespace {

/// Breaking this rule of the manual may cause a memory fault rather than an error status.
void require_int8_alignment(const GemmProblem& problem) {
  for (const Storage& storage : {problem.a, problem.b}) {
    if ((storage.offset | storage.ld | (problem.batched ? storage.batch_stride : 0)) % 4 != 0) {
      throw NotApplicable("cuBLAS takes int8 only in rows or columns that are aligned to 4 bytes");
    }
  }
}

class CublasGemm final : public HandleGemm<CublasApi> {
 public:
  CublasGemm(const CublasApi& api, Stream& stream, std::vector<DType> required)
      : HandleGemm(api, stream,
                   {.reproducibility_source = "the cuBLAS manual, Results Reproducibility",
                    .required_types = std::move(required),
                    .takes_any_alignment = true}) {}

  std::string undocumented(const GemmProblem& p) const override {
    if (p.batch > 1 && (p.a.batch_stride == 0 || p.b.batch_stride == 0)) {
      return "a batch stride of 0, which the cuBLAS manual rules out";
    }
    // PyTorch has seen a batch with k = 0 leave C unwritten (pytorch/pytorch#31421).
    if (p.view_c().extent() > 0 && (p.shape.k == 0 || p.alpha == 0)) {
      return std::string(p.shape.k == 0 ? "k" : "alpha") +
             " = 0, of which the cuBLAS manual says nothing";
    }
    return undocumented_int8_scalars(p);
  }

  std::optional<ArgumentContract> argument_contract() const override {
    return ArgumentContract{"the cuBLAS manual, cublas<t>gemm()", {CublasApi::invalid_value}};
  }

 private:
  // By default, cuBLAS may keep split-k partial sums in C's narrower type.
  int math_mode_for(DType dtype) const override {
    return dtype == DType::tf32                        ? CublasApi::tf32_math
           : output_of(dtype) != accumulator_of(dtype) ? CublasApi::no_narrow_reduction
                                                       : 0;
  }

  void set_math_mode(int mode) override { checked(api(), api().set_math_mode, handle(), mode); }

  void call_for_any_type(GemmArguments& x) override {
    const GemmProblem& p = x.problem;
    if (p.dtype == DType::int8) {
      require_int8_alignment(p);
    }
    const int op_a = operation_of<CublasApi>(p.transpose_a);
    const int op_b = operation_of<CublasApi>(p.transpose_b);
    const int in = type_code_of<CublasApi>(input_of(p.dtype));
    const int out = type_code_of<CublasApi>(output_of(p.dtype));
    const int compute = compute_type_of<CublasApi>(p.dtype);
    const auto& single = api().gemm_any;
    const auto& batched = api().gemm_any_strided_batched;
    const int status =
        p.batched
            ? batched(handle(), op_a, op_b, x.m, x.n, x.k, x.alpha.address(), x.a, in, x.lda,
                      p.a.batch_stride, x.b, in, x.ldb, p.b.batch_stride, x.beta.address(), x.c,
                      out, x.ldc, p.c.batch_stride, x.batch, compute, CublasApi::default_algorithm)
            : single(handle(), op_a, op_b, x.m, x.n, x.k, x.alpha.address(), x.a, in, x.lda, x.b,
                     in, x.ldb, x.beta.address(), x.c, out, x.ldc, compute,
                     CublasApi::default_algorithm);
    check_gemm(p.batched ? batched.name : single.name, status, p);
  }
};

}  // namespace

std::unique_ptr<Gemm> make_gemm(const Bound<CublasApi>& library, const DeviceSite& site,
                                const std::string& architecture) {
  return std::make_unique<CublasGemm>(
      library.api, site.stream,
      required_types(GemmLibrary::cublas, architecture, library.info.version));
}

}  // namespace gpuvet::cuda
