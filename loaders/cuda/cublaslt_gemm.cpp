#include "loaders/cuda/cublaslt_gemm.h"

#include <fmt/format.h>

#include "core/text.h"
#include "loaders/lt_gemm.h"

namespace gpuvet::cuda {
namespace {

class CublasLtGemm final : public LtGemm<CublasLtApi> {
 public:
  CublasLtGemm(const CublasLtApi& lt, const GemmSite& site, const std::vector<DType>& fp8_types)
      : LtGemm(lt, site, fp8_types) {}

  GemmAbilities abilities() const override {
    return {.types = types(),
            .needs_tn_in_8_bits = true,
            .promise_of_same_bits = "the cuBLAS manual, Results Reproducibility"};
  }

  std::string math_mode(DType dtype) const override {
    return dtype == DType::tf32 ? "tf32" : has_narrow_output(dtype) ? "f32-sums" : "default";
  }

 private:
  static bool has_narrow_output(DType dtype) { return output_of(dtype) != accumulator_of(dtype); }

  int type_code(Number number) const override {
    return number == Number::e4m3   ? CublasLtApi::type_e4m3
           : number == Number::e5m2 ? CublasLtApi::type_e5m2
                                    : type_code_of<CublasLtApi>(number);
  }

  std::string name_of_algorithm(const Suggestion& suggestion) const override {
    const auto part = [&](int attribute) {
      std::int32_t value = 0;
      std::size_t written = 0;
      checked(api(), api().algorithm_part, &suggestion.algorithm, attribute, &value, sizeof value,
              &written);
      return value;
    };
    return fmt::format("id {} tile {} stages {} split-k {}", part(CublasLtApi::algorithm_id),
                       part(CublasLtApi::algorithm_tile), part(CublasLtApi::algorithm_stages),
                       part(CublasLtApi::algorithm_splits));
  }

  // Unless told, it takes every address to be aligned to 256 bytes, and may keep the partial sums
  // of a split k in a narrow C's type.
  void restrict(const Resource& preference, DType dtype,
                const Alignments& alignments) const override {
    const auto [a, b, c] = alignments;
    if (is_fp8(dtype) && std::min({a, b, c}) < 16) {
      throw NotApplicable("cuBLASLt takes FP8 only at addresses that are aligned to 16 bytes");
    }
    for (const auto& [attribute, bytes] : {std::pair{CublasLtApi::alignment_of_a, a},
                                           {CublasLtApi::alignment_of_b, b},
                                           {CublasLtApi::alignment_of_c, c},
                                           {CublasLtApi::alignment_of_d, c}}) {
      set<std::uint32_t>(api().set_preference, preference, attribute, bytes);
    }
    if (has_narrow_output(dtype)) {
      set<std::uint32_t>(api().set_preference, preference, CublasLtApi::allowed_reductions,
                         CublasLtApi::wide_reduction);
    }
  }
};

}  // namespace

std::unique_ptr<Gemm> create_cublaslt_gemm(const Bound<CublasLtApi>& library, const GemmSite& site,
                                           const std::string& architecture) {
  // cuBLAS 11.11 is CUDA 11.8's.
  const bool has_fp8 =
      !version_less(architecture, "sm_89") && !version_less(library.info.version, "11.11");
  return std::make_unique<CublasLtGemm>(
      library.api, site, has_fp8 ? std::vector{DType::e4m3, DType::e5m2} : std::vector<DType>{});
}

}  // namespace gpuvet::cuda
