#include "loaders/common/required_types.h"

#include <algorithm>

#include "core/lists.h"
#include "core/text/text.h"

namespace gpuvet {
namespace {

/// An empty bound is no bound. Rows without a last architecture also hold for future GPUs, so they
/// have only types that no vendor will drop.
struct TypeRule {
  std::vector<GemmLibrary> libraries;
  std::string_view first_architecture;
  std::string_view last_architecture;
  std::string first_version;
  std::vector<DType> types;
};

/// Where a source leaves the first version in doubt, the row has a later one.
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
      // FP8 came to Hopper in CUDA 11.8, to Ada in 12.1 Update 1 and to Blackwell in 12.8.
      {{cublaslt}, "sm_89", "sm_89", "12.1.3", {e4m3, e5m2}},
      {{cublaslt}, "sm_90", "sm_90", "11.11", {e4m3, e5m2}},
      {{cublaslt}, "sm_100", "sm_121", "12.8", {e4m3, e5m2}},

      // rocblas_gemm_ex in rocblas-functions.h. rocBLAS 4 is ROCm 6's, which no longer packs int8.
      {{rocblas}, "", "", "", {f32, f64}},
      {{rocblas}, "gfx906", "", "", {f16}},
      {{rocblas}, "gfx908", "gfx950", "", {bf16}},
      {{rocblas}, "gfx1100", "", "", {bf16}},
      {{rocblas}, "gfx908", "gfx950", "4", {f16_f32, bf16_f32, int8}},
      {{rocblas}, "gfx1100", "gfx1201", "4", {f16_f32, bf16_f32, int8}},
      {{rocblas}, "gfx942", "gfx942", "4", {tf32}},

      // hipBLASLt's Tensile/Logic folders and its page "Data type support". It has no fallback
      // kernels, and some releases lack f32 on RDNA, or bf16 with an f32 C on gfx90a.
      {{hipblaslt}, "gfx90a", "gfx90a", "", {f32, f16, bf16}},
      {{hipblaslt}, "gfx942", "gfx950", "", {f32, f16, bf16}},
      {{hipblaslt}, "gfx1100", "", "", {f16, bf16}},
      {{hipblaslt}, "gfx942", "gfx942", "6.2", {e4m3_fnuz}},
      {{hipblaslt}, "gfx942", "gfx942", "7", {int8, tf32}},
      {{hipblaslt}, "gfx950", "gfx950", "7", {e4m3, e5m2}},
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
