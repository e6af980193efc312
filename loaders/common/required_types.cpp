#include "loaders/common/required_types.h"

#include <algorithm>

#include "core/lists.h"
#include "core/text/text.h"

namespace gpuvet {
namespace {

/// An empty bound is no bound. A row with no last architecture also applies to future GPUs, so it
/// may list only types that the library's manual promises without naming an architecture.
struct TypeRule {
  std::vector<GemmLibrary> libraries;
  std::string_view first_architecture;
  std::string_view last_architecture;
  std::string first_version;
  std::vector<DType> types;
};

/// Refusing one of these types fails the run, so every row needs a vendor source. If the sources
/// leave the first version uncertain, the row has the earliest one that they confirm.
std::vector<TypeRule> type_rules() {
  using enum DType;
  using enum GemmLibrary;
  return {
      // The cuBLAS manual's tables for cublasGemmEx() and cublasLtMatmul(). bf16 and TF32 came with
      // Ampere.
      {{cublas, cublaslt}, "", "", "", {f32, f64}},
      {{cublas, cublaslt}, "sm_60", "", "", {f16, f16_f32}},
      {{cublas, cublaslt}, "sm_80", "", "", {bf16, bf16_f32, tf32}},
      // Hopper refused some int8 until CUDA 12.6 (release notes, 4381102).
      {{cublas, cublaslt}, "sm_75", "sm_89", "", {int8}},
      {{cublas, cublaslt}, "sm_90", "sm_90", "12.6", {int8}},
      {{cublas, cublaslt}, "sm_100", "sm_100", "12.8", {int8}},
      {{cublas, cublaslt}, "sm_120", "sm_120", "12.8", {int8}},
      // CUDA release notes: FP8 for Hopper in 11.8 (cuBLAS 11.11) and for Ada in 12.1 Update 1.
      // sm_100 and sm_120 came in 12.8, sm_103 and sm_121 in 12.9, and sm_110 in 13.0.
      {{cublaslt}, "sm_89", "sm_89", "12.1.3", {e4m3, e5m2}},
      {{cublaslt}, "sm_90", "sm_90", "11.11", {e4m3, e5m2}},
      {{cublaslt}, "sm_100", "sm_100", "12.8", {e4m3, e5m2}},
      {{cublaslt}, "sm_103", "sm_103", "12.9", {e4m3, e5m2}},
      {{cublaslt}, "sm_110", "sm_110", "13", {e4m3, e5m2}},
      {{cublaslt}, "sm_120", "sm_120", "12.8", {e4m3, e5m2}},
      {{cublaslt}, "sm_121", "sm_121", "12.9", {e4m3, e5m2}},

      // rocblas_gemm_ex in rocblas-functions.h. rocBLAS 4 is ROCm 6's, which no longer packs int8.
      {{rocblas}, "", "", "", {f32, f64}},
      {{rocblas}, "gfx906", "", "", {f16}},
      {{rocblas}, "gfx908", "gfx950", "", {bf16}},
      {{rocblas}, "gfx1100", "", "", {bf16}},
      {{rocblas}, "gfx908", "gfx950", "4", {f16_f32, bf16_f32, int8}},
      {{rocblas}, "gfx1100", "gfx1201", "4", {f16_f32, bf16_f32, int8}},
      {{rocblas}, "gfx942", "gfx942", "4", {tf32}},

      // hipBLASLt has no fallback kernels, so each GPU needs a release that added it: see its
      // CHANGELOG.md and, for gfx1100 to gfx1201, the default targets in its CMakeLists.txt.
      // gfx1151 came in ROCm 6.4.2, which HIP's version number does not distinguish from 6.4.0.
      {{hipblaslt}, "gfx90a", "gfx90a", "", {f32, f16, bf16}},
      {{hipblaslt}, "gfx942", "gfx942", "", {f32, f16, bf16}},
      {{hipblaslt}, "gfx950", "gfx950", "7", {f32, f16, bf16}},
      {{hipblaslt}, "gfx1100", "gfx1101", "6.2", {f16, bf16}},
      {{hipblaslt}, "gfx1151", "gfx1151", "7", {f16, bf16}},
      {{hipblaslt}, "gfx1200", "gfx1201", "6.3", {f16, bf16}},
      // The changelog has FP8 with a bf16 C on gfx942 in 6.2, its int8 and xf32 before 7.0, and FP8
      // on gfx12 in 7.0. Only the manual's page "Data type support" has FP8 on gfx950, and its
      // table lacks the mixed E4M3 x E5M2 product that e5m2 stands for.
      {{hipblaslt}, "gfx942", "gfx942", "6.2", {e4m3_fnuz}},
      {{hipblaslt}, "gfx942", "gfx942", "7", {int8, tf32}},
      {{hipblaslt}, "gfx950", "gfx950", "7.2", {e4m3}},
      {{hipblaslt}, "gfx1200", "gfx1201", "7", {e4m3}},
  };
}

/// AMD's names end in hexadecimal digits, so version_less() would put gfx90a before gfx908.
bool architecture_less(std::string_view first, std::string_view second) {
  return std::pair(first.size(), first) < std::pair(second.size(), second);
}

}  // namespace

std::vector<DType> required_types(GemmLibrary library, std::string_view architecture,
                                  const std::string& version) {
  const std::string_view processor = architecture.substr(0, architecture.find(':'));
  std::vector<DType> types;
  for (const TypeRule& row : type_rules()) {
    if (std::ranges::count(row.libraries, library) > 0 &&
        !architecture_less(processor, row.first_architecture) &&
        (row.last_architecture.empty() || !architecture_less(row.last_architecture, processor)) &&
        !version_less(version, row.first_version)) {
      append_all(types, row.types);
    }
  }
  std::ranges::sort(types);
  return types;
}

}  // namespace gpuvet
