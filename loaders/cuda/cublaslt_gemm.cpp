#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/api/vendor_limits.h"
#include "loaders/common/lt_gemm.h"
#include "loaders/common/required_types.h"
#include "loaders/cuda/platform.h"

namespace gpuvet::cuda {
namespace {

/// The cublasLtMatmul() rules for 8-bit inputs. The heuristic should reject a violation, but has
/// let some through with wrong results (pytorch/pytorch#107671).
void require_8_bit_alignment(const GemmProblem& p, std::uint32_t address_alignment) {
  if (is_fp8(p.dtype) && (address_alignment < 16 || !has_aligned_storage(p, 16))) {
    throw NotApplicable("cuBLASLt takes FP8 only in rows or columns that are aligned to 16 bytes");
  }
  if (p.dtype != DType::int8) {
    return;
  }
  const std::int64_t strides = p.batch > 1 ? p.a.batch_stride | p.b.batch_stride : 0;
  if (address_alignment < 4 ||
      (p.shape.m | p.shape.k | p.a.ld | p.b.ld | p.c.ld | strides) % 4 != 0) {
    throw NotApplicable(
        "cuBLASLt takes int8 only if m, k, the leading dimensions and the addresses are multiples "
        "of 4");
  }
}

class CublasLtGemm final : public LtGemm<CublasLtApi> {
 public:
  CublasLtGemm(const CublasLtApi& lt, const DeviceSite& site, std::vector<DType> fp8_types,
               std::vector<DType> required)
      : LtGemm(lt, site,
               {.types = std::move(fp8_types),
                .needs_tn_in_8_bits = true,
                .reproducibility_source = "the cuBLAS manual, Results Reproducibility",
                .required_types = std::move(required)}) {}

  std::string undocumented(const GemmProblem& problem) const override {
    return problem.dtype == DType::int8 && !is_tn(problem)
               ? "int8 in a layout other than TN, which cuBLASLt's manual does not list"
               : LtGemm::undocumented(problem);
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

  // By default, cuBLASLt assumes 256-byte alignment, and may keep split-k partial sums in C's
  // narrower type.
  void restrict(const Resource& preference, const GemmProblem& problem,
                const Alignments& alignments) const override {
    const auto [a, b, c] = alignments;
    require_8_bit_alignment(problem, std::min({a, b, c}));
    for (const auto& [attribute, bytes] : {std::pair{CublasLtApi::alignment_of_a, a},
                                           {CublasLtApi::alignment_of_b, b},
                                           {CublasLtApi::alignment_of_c, c},
                                           {CublasLtApi::alignment_of_d, c}}) {
      set<std::uint32_t>(api().set_preference, preference, attribute, bytes);
    }
    if (has_narrow_output(problem.dtype)) {
      set<std::uint32_t>(api().set_preference, preference, CublasLtApi::allowed_reductions,
                         CublasLtApi::wide_reduction);
    }
  }
};

}  // namespace

std::unique_ptr<Gemm> make_gemm(const Bound<CublasLtApi>& library, const DeviceSite& site,
                                const std::string& architecture) {
  // cuBLAS 11.11 is CUDA 11.8's.
  const bool has_fp8 =
      !version_less(architecture, "sm_89") && !version_less(library.info.version, "11.11");
  return std::make_unique<CublasLtGemm>(
      library.api, site, has_fp8 ? std::vector{DType::e4m3, DType::e5m2} : std::vector<DType>{},
      required_types(GemmLibrary::cublaslt, architecture, library.info.version));
}

}  // namespace gpuvet::cuda
