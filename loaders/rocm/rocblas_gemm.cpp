#include "loaders/api/vendor_limits.h"
#include "loaders/common/handle_gemm.h"
#include "loaders/common/required_types.h"
#include "loaders/rocm/architectures.h"
#include "loaders/rocm/platform.h"

namespace gpuvet::rocm {
namespace {

class RocblasGemm final : public HandleGemm<RocblasApi> {
 public:
  RocblasGemm(const RocblasApi& rocblas, const DeviceSite& site, GemmCapabilities capabilities)
      : HandleGemm(rocblas, site, std::move(capabilities)) {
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

  void call_for_any_type(GemmArguments& x) override {
    const GemmProblem& p = x.problem;
    const int in = type_code_of<RocblasApi>(input_of(p.dtype));
    const int out = type_code_of<RocblasApi>(output_of(p.dtype));
    const int compute = type_code_of<RocblasApi>(accumulator_of(p.dtype));
    const auto run = [&](const auto& function, auto... operands) {
      const int status =
          function(handle(), operation_of<RocblasApi>(p.transpose_a),
                   operation_of<RocblasApi>(p.transpose_b), x.m, x.n, x.k, x.alpha.address(),
                   operands..., compute, RocblasApi::standard_algorithm, 0, 0);
      check_gemm(function.name, status == RocblasApi::slow_but_done ? 0 : status, p);
    };
    if (!p.batched) {
      run(api().gemm_any, x.a, in, x.lda, x.b, in, x.ldb, x.beta.address(), x.c, out, x.ldc, x.d,
          out, x.ldd);
    } else if (p.batch_api == BatchApi::strided) {
      run(api().gemm_any_strided_batched, x.a, in, x.lda, p.a.batch_stride, x.b, in, x.ldb,
          p.b.batch_stride, x.beta.address(), x.c, out, x.ldc, p.c.batch_stride, x.d, out, x.ldd,
          p.d.value_or(p.c).batch_stride, x.batch);
    } else {
      run(api().gemm_any_batched, x.a, in, x.lda, x.b, in, x.ldb, x.beta.address(), x.c, out, x.ldc,
          x.d, out, x.ldd, x.batch);
    }
  }
};

}  // namespace

std::unique_ptr<Gemm> make_gemm(const RocblasApi& api, const DeviceSite& site,
                                const std::string& architecture, const std::string& version) {
  GemmCapabilities capabilities{
      .reproducibility_source = "the rocBLAS manual, Bitwise Reproducibility",
      .required_types = required_types(GemmLibrary::rocblas, architecture, version),
      .takes_any_alignment = true,
      .inexact_sums = has_inexact_sums(architecture)};
  // Only gemm_ex has a D. It refuses an ldc below m, so C cannot be broadcast.
  if (api.gemm_any && api.gemm_any_strided_batched) {
    capabilities.features.push_back(GemmFeature::out_of_place);
  }
  return std::make_unique<RocblasGemm>(api, site, std::move(capabilities));
}

}  // namespace gpuvet::rocm
