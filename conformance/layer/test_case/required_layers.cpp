#include "conformance/layer/test_case/required_layers.h"

#include <algorithm>

#include <fmt/format.h>

#include "conformance/layer/test_case/ggml_call.h"

namespace gpuvet::conformance {
namespace {

/// Large enough for the BLAS backend, which declines any size below 32.
constexpr Shape universal_shape{128, 64, 256};

bool is_ordinary_layer(const GemmProblem& problem) {
  const WeightPlacement placement = problem.layer.placement;
  return is_transposed(problem.transpose_a) && !is_transposed(problem.transpose_b) &&
         has_tight_storage(problem) &&
         (placement == WeightPlacement::preferred || placement == WeightPlacement::plain);
}

bool declines_every_type(const LayerFactory& create) {
  return std::ranges::all_of(weight_formats, [&](const WeightFormat& format) {
    try {
      create(tight_layer(format.dtype, universal_shape));
      return false;
    } catch (const Unsupported& refusal) {
      return refusal.reason() != SkipReason::out_of_memory;
    }
  });
}

}  // namespace

std::optional<std::string> why_layer_is_required(const GemmProblem& problem,
                                                 const Unsupported& refusal, bool is_cpu_backend,
                                                 const LayerFactory& create) {
  if (refusal.reason() != SkipReason::declined) {
    return std::nullopt;
  }
  if (declines_every_type(create)) {
    return fmt::format("the backend declines a plain {} layer in every weight type",
                       to_string(universal_shape));
  }
  if (is_cpu_backend && is_ordinary_layer(problem)) {
    return fmt::format("the CPU backend, on which all others fall back, declines {}",
                       describe_ggml_call(problem));
  }
  return std::nullopt;
}

}  // namespace gpuvet::conformance
