#include "core/text/text.h"
#include "loaders/common/lt_gemm.h"
#include "loaders/common/required_types.h"
#include "loaders/rocm/architectures.h"
#include "loaders/rocm/platform.h"

namespace gpuvet::rocm {
namespace {

/// A GPU supports either FNUZ or OCP FP8. OCP support came in ROCm 6.4.
std::vector<DType> fp8_types_of(const std::string& architecture, const std::string& hip_version) {
  if (architecture.starts_with("gfx94")) {
    return {DType::e4m3_fnuz, DType::e5m2_fnuz, DType::e4m3_fnuz_f16};
  }
  if ((architecture.starts_with("gfx95") || architecture.starts_with("gfx12")) &&
      !version_less(hip_version, "6.4")) {
    return {DType::e4m3, DType::e5m2, DType::e4m3_f16};
  }
  return {};
}

class HipblasLtGemm final : public LtGemm<HipblasLtApi> {
 public:
  HipblasLtGemm(const HipblasLtApi& lt, const DeviceSite& site, GemmCapabilities capabilities,
                const std::string& hip_version)
      : LtGemm(lt, site, std::move(capabilities)),
        has_scale_modes_(!version_less(hip_version, "7")) {}

  std::string math_mode(DType dtype) const override {
    return dtype == DType::tf32 ? "tf32" : "default";
  }

 private:
  void describe(Descriptors& descriptors, const GemmProblem& p) const override {
    if (p.epilogue.bias != Bias::none) {  // The header names no default type.
      descriptors.set<std::int32_t>(HipblasLtApi::bias_type,
                                    type_code_of<HipblasLtApi>(output_of(p.dtype)));
    }
    if (p.batch_api == BatchApi::pointer_array) {
      descriptors.set_on_layouts<std::int32_t>(HipblasLtApi::batch_mode,
                                               HipblasLtApi::pointer_array);
    }
    if (p.rowwise_scales && has_scale_modes_) {
      descriptors.set<std::int32_t>(HipblasLtApi::scale_mode_of_a, HipblasLtApi::vector_scales);
      descriptors.set<std::int32_t>(HipblasLtApi::scale_mode_of_b, HipblasLtApi::vector_scales);
    } else if (p.rowwise_scales) {
      descriptors.use_scale_attributes(HipblasLtApi::vector_scale_of_a,
                                       HipblasLtApi::vector_scale_of_b);
    }
  }

  // Reads the index as hipblaslt_ext::getIndexFromAlgo does; that function has no C symbol.
  std::string name_of_algorithm(const Suggestion& suggestion) const override {
    return "solution " + std::to_string(static_cast<std::int32_t>(suggestion.algorithm.front()));
  }

  bool has_scale_modes_;
};

}  // namespace

std::unique_ptr<Gemm> make_gemm(const HipblasLtApi& api, const DeviceSite& site,
                                const std::string& architecture, const std::string& version) {
  // The header has a device pointer mode, but the library takes it to mean that alpha is a vector,
  // and still reads beta on the host (rocblaslt_mat_utils.hpp). So it has no device scalars.
  GemmCapabilities capabilities{
      .types = fp8_types_of(architecture, version),
      .required_types = required_types(GemmLibrary::hipblaslt, architecture, version),
      .features = {GemmFeature::epilogue},
      .inexact_sums = has_inexact_sums(architecture)};
  if (!capabilities.types.empty() && !version_less(version, "6.3")) {
    capabilities.features.push_back(GemmFeature::rowwise_scales);
  }
  // Pointer arrays came in hipBLASLt 1.3. Its changelog ties only 1.4.1 to a release of ROCm.
  if (!version_less(version, "7.14")) {
    capabilities.features.push_back(GemmFeature::pointer_array);
  }
  return std::make_unique<HipblasLtGemm>(api, site, std::move(capabilities), version);
}

}  // namespace gpuvet::rocm
