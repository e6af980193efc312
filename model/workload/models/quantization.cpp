#include "model/workload/models/quantization.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text/text.h"
#include "model/workload/models/config_values.h"

namespace gpuvet {
namespace {

/// One of the fields that say how a model is quantised.
class QuantizationScheme {
 public:
  QuantizationScheme(std::string key, Json scheme)
      : key_(std::move(key)), scheme_(std::move(scheme)) {}

  Quantization read() const {
    const Json method = field_or_null(scheme_, "quant_method");
    if (method != "fp8" && method != "fbgemm_fp8" && method != "compressed-tensors") {
      refuse(method.is_null() ? "has no quant_method"
                              : "has the quant_method " + quote_config_value(method));
    }
    if (!field_or_null(scheme_, "weight_block_size").is_null()) {
      refuse("has FP8 with a scale for each block");
    }
    const Quantization quantization = method == "fp8"          ? Quantization::fp8_per_tensor
                                      : method == "fbgemm_fp8" ? Quantization::fp8_rowwise
                                                               : read_compressed_tensors();
    check_exceptions();
    return quantization;
  }

 private:
  [[noreturn]] void refuse(const std::string& finding) const {
    throw UsageError(fmt::format(
        "its {0} {1}, and gpuvet cannot make the GEMMs of such a model. It covers FP8 weights and "
        "activations with a scale for each tensor or channel. To time the same shapes unquantised, "
        "delete {0} from a copy of the file. For the quantised layers that llama.cpp and ollama "
        "run, give the model's GGUF file instead",
        key_, finding));
  }

  Quantization read_compressed_tensors() const {
    const Json groups = field_or_null(scheme_, "config_groups");
    if (!groups.is_object() || groups.size() != 1 ||
        field_or_null(groups.front(), "targets") != Json::array({"Linear"})) {
      refuse("does not treat all linear layers alike");
    }
    bool is_rowwise = false;
    for (const auto& [operand, row] :
         {std::pair{"weights", "channel"}, {"input_activations", "token"}}) {
      const Json format = field_or_null(groups.front(), operand);
      if (field_or_null(format, "type") != "float" || field_or_null(format, "num_bits") != 8) {
        refuse(fmt::format("has {} that are not FP8", operand));
      }
      const Json strategy = field_or_null(format, "strategy");
      if (strategy != "tensor" && strategy != row) {
        refuse(fmt::format("scales its {} by {}", operand, quote_config_value(strategy)));
      }
      is_rowwise |= strategy == row;
    }
    return is_rowwise ? Quantization::fp8_rowwise : Quantization::fp8_per_tensor;
  }

  /// True if a module's name, or a pattern for it, is outside the layers that are run in FP8.
  static bool is_never_quantized(const std::string& module) {
    constexpr std::array parts{"lm_head", "embed",  "norm",       "router",
                               "vision",  "visual", "multi_modal"};
    const std::string name = replace_all(module, "$", "");
    return name.ends_with(".gate") || name.ends_with("shared_expert_gate") ||
           std::ranges::any_of(
               parts, [&](const char* part) { return name.find(part) != std::string::npos; });
  }

  void check_exceptions() const {
    for (const char* list : {"ignore", "ignored_layers", "modules_to_not_convert"}) {
      for (const Json& module : field_or_null(scheme_, list)) {
        if (!module.is_string() || !is_never_quantized(module.get<std::string>())) {
          refuse("leaves some layers unquantised, such as " + quote_config_value(module));
        }
      }
    }
  }

  std::string key_;
  Json scheme_;
};

}  // namespace

Quantization quantization_of(const Json& config) {
  // The last two are the fields of early compressed-tensors models, and of MLX.
  for (const char* key : {"quantization_config", "compression_config", "quantization"}) {
    for (const Json& level : {config, field_or_null(config, "text_config")}) {
      if (const Json scheme = field_or_null(level, key); !scheme.is_null()) {
        return QuantizationScheme(key, scheme).read();
      }
    }
  }
  return Quantization::none;
}

}  // namespace gpuvet
