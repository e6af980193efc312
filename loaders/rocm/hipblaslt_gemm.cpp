#include "core/text/text.h"
#include "loaders/common/lt_gemm.h"
#include "loaders/common/required_types.h"
#include "loaders/rocm/platform.h"

namespace gpuvet::rocm {
namespace {

/// A GPU supports either FNUZ or OCP FP8. OCP support came in ROCm 6.4.
std::vector<DType> fp8_types_of(const std::string& architecture, const std::string& hip_version) {
  if (architecture.starts_with("gfx94")) {
    return {DType::e4m3_fnuz, DType::e5m2_fnuz};
  }
  if ((architecture.starts_with("gfx95") || architecture.starts_with("gfx12")) &&
      !version_less(hip_version, "6.4")) {
    return {DType::e4m3, DType::e5m2};
  }
  return {};
}

class HipblasLtGemm final : public LtGemm<HipblasLtApi> {
 public:
  HipblasLtGemm(const HipblasLtApi& lt, const DeviceSite& site, GemmCapabilities capabilities)
      : LtGemm(lt, site, std::move(capabilities)) {}

  std::string math_mode(DType dtype) const override {
    return dtype == DType::tf32 ? "tf32" : "default";
  }

 private:
  int type_code(Number number) const override {
    switch (number) {
      case Number::e4m3: return HipblasLtApi::type_e4m3;
      case Number::e5m2: return HipblasLtApi::type_e5m2;
      case Number::e4m3_fnuz: return HipblasLtApi::type_e4m3_fnuz;
      case Number::e5m2_fnuz: return HipblasLtApi::type_e5m2_fnuz;
      default: return type_code_of<HipblasLtApi>(number);
    }
  }

  // Reads the index as hipblaslt_ext::getIndexFromAlgo does; that function has no C symbol.
  std::string name_of_algorithm(const Suggestion& suggestion) const override {
    return "solution " + std::to_string(static_cast<std::int32_t>(suggestion.algorithm.front()));
  }
};

}  // namespace

std::unique_ptr<Gemm> make_gemm(const HipblasLtApi& api, const DeviceSite& site,
                                const std::string& architecture, const std::string& version) {
  return std::make_unique<HipblasLtGemm>(
      api, site,
      GemmCapabilities{
          .types = fp8_types_of(architecture, version),
          .required_types = required_types(GemmLibrary::hipblaslt, architecture, version)});
}

}  // namespace gpuvet::rocm
