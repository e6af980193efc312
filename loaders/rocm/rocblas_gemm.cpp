#include "loaders/api/vendor_limits.h"
#include "loaders/common/handle_gemm.h"
#include "loaders/common/required_types.h"
#include "loaders/rocm/platform.h"

namespace gpuvet::rocm {
namespace {

class RocblasGemm final : public HandleGemm<RocblasApi> {
 public:
  RocblasGemm(const RocblasApi& rocblas, Stream& stream, std::vector<DType> required)
      : HandleGemm(rocblas, stream,
                   {.reproducibility_source = "the rocBLAS manual, Bitwise Reproducibility",
                    .required_types = std::move(required),
                    .takes_any_alignment = true}) {
    // The default changed in ROCm 7. One setting keeps releases comparable, and matches cuBLAS's.
    checked(api(), api().set_atomics_mode, handle(), RocblasApi::atomics_not_allowed);
  }

  std::optional<ArgumentContract> argument_contract() const override {
    return ArgumentContract{"rocblas_validateArgs in rocBLAS's rocblas_gemm.hpp",
                            {RocblasApi::invalid_size}};
  }

 private:
  // rocBLAS returns not_implemented when no Tensile kernel's predicates hold (tensile_host.cpp).
  bool is_refusal(int status, const GemmProblem& problem) const override {
    return HandleGemm::is_refusal(status, problem) ||
           (status == RocblasApi::not_implemented && has_huge_ld(problem));
  }

  int math_mode_for(DType dtype) const override {
    return dtype == DType::tf32 ? RocblasApi::xf32_math : 0;
  }

  // rocBLAS reports success even for a mode that it ignores, so read the mode back.
  void set_math_mode(int mode) override {
    require_function(api().get_math_mode);
    checked(api(), api().set_math_mode, handle(), mode);
    int taken = 0;
    checked(api(), api().get_math_mode, handle(), &taken);
    if (mode != 0 && taken != mode) {
      throw NotApplicable("this GPU has no xf32, which is rocBLAS's TF32");
    }
  }

  // D, the output, is C itself.
  void call_for_any_type(GemmArguments& x) override {
    const GemmProblem& p = x.problem;
    const int op_a = operation_of<RocblasApi>(p.transpose_a);
    const int op_b = operation_of<RocblasApi>(p.transpose_b);
    const int in = type_code_of<RocblasApi>(input_of(p.dtype));
    const int out = type_code_of<RocblasApi>(output_of(p.dtype));
    const int compute = type_code_of<RocblasApi>(accumulator_of(p.dtype));
    const auto& single = api().gemm_any;
    const auto& batched = api().gemm_any_strided_batched;
    const int status =
        p.batched ? batched(handle(), op_a, op_b, x.m, x.n, x.k, x.alpha.address(), x.a, in, x.lda,
                            p.a.batch_stride, x.b, in, x.ldb, p.b.batch_stride, x.beta.address(),
                            x.c, out, x.ldc, p.c.batch_stride, x.c, out, x.ldc, p.c.batch_stride,
                            x.batch, compute, RocblasApi::standard_algorithm, 0, 0)
                  : single(handle(), op_a, op_b, x.m, x.n, x.k, x.alpha.address(), x.a, in, x.lda,
                           x.b, in, x.ldb, x.beta.address(), x.c, out, x.ldc, x.c, out, x.ldc,
                           compute, RocblasApi::standard_algorithm, 0, 0);
    check_gemm(p.batched ? batched.name : single.name,
               status == RocblasApi::slow_but_done ? 0 : status, p);
  }
};

}  // namespace

std::unique_ptr<Gemm> make_gemm(const RocblasApi& api, const DeviceSite& site,
                                const std::string& architecture, const std::string& version) {
  return std::make_unique<RocblasGemm>(api, site.stream,
                                       required_types(GemmLibrary::rocblas, architecture, version));
}

}  // namespace gpuvet::rocm
