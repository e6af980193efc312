#include "conformance/layer/test_case/ggml_call.h"

#include <fmt/format.h>

#include "conformance/layer/test_case/layer_test_case.h"

namespace gpuvet::conformance {
namespace {

std::string_view ggml_type_name(DType dtype) {
  switch (dtype) {
    case DType::f32_weights: return "f32";
    case DType::f16_weights: return "f16";
    case DType::bf16_weights: return "bf16";
    case DType::q4_k: return "q4_K";
    case DType::q5_k: return "q5_K";
    case DType::q6_k: return "q6_K";
    default: return name_of(dtype);
  }
}

/// True if the second and third dimensions of both inputs are swapped in memory.
bool has_swapped_heads(const GemmProblem& p) {
  const auto is_swapped = [&](const MatrixView& view) {
    return view.storage.ld == p.shape.k * view.batch &&
           (view.batch == 1 || view.storage.batch_stride == p.shape.k);
  };
  return p.batch > 1 && p.layer.sequences == 1 && is_swapped(p.view_a()) && is_swapped(p.view_b());
}

/// True if both inputs are the first k elements of equally long rows.
bool is_view_of_longer_rows(const GemmProblem& p) {
  return p.a.ld > p.shape.k && p.a.ld == p.b.ld && (p.batch == 1 || p == with_tight_strides(p));
}

std::string describe_strides(std::string_view name, const MatrixView& view, bool is_transposed) {
  return fmt::format(
      "; {} {}has a row stride of {}{} elements", name, is_transposed ? "is transposed, and " : "",
      view.storage.ld,
      view.batch > 1 ? fmt::format(" and a matrix stride of {}", view.storage.batch_stride) : "");
}

}  // namespace

std::string describe_ggml_call(const GemmProblem& problem) {
  const LayerOptions& layer = problem.layer;
  const std::string types = fmt::format("type_a={},type_b=f32", ggml_type_name(problem.dtype));
  const std::string sizes =
      fmt::format("m={},n={},k={}", problem.shape.m, problem.shape.n, problem.shape.k);
  const bool is_tn = is_transposed(problem.transpose_a) && !is_transposed(problem.transpose_b);
  const bool is_permuted = is_tn && has_swapped_heads(problem);
  const bool is_view =
      is_tn && layer.experts == 0 && !is_permuted && is_view_of_longer_rows(problem);

  std::string call;
  if (layer.experts > 0) {
    call = fmt::format("MUL_MAT_ID({},n_mats={},n_used={},b={},{})", types, layer.experts,
                       layer.experts_used, layer.input_per_expert ? 0 : 1, sizes);
  } else {
    const std::int64_t heads = problem.batch / layer.sequences;
    const std::int64_t head_repeats = std::min(layer.broadcast, heads);
    const std::int64_t sequence_repeats = layer.broadcast / head_repeats;
    call = fmt::format("MUL_MAT({},{},bs=[{},{}],nr=[{},{}],per=[{}],k_v={})", types, sizes,
                       heads / head_repeats, layer.sequences / sequence_repeats, head_repeats,
                       sequence_repeats, is_permuted ? "0,2,1,3" : "0,1,2,3",
                       is_view ? problem.a.ld : 0);
  }
  if (!is_permuted && !is_view && !(is_tn && has_tight_storage(problem))) {
    call += describe_strides("a", problem.view_a(), !is_transposed(problem.transpose_a)) +
            describe_strides("b", problem.view_b(), is_transposed(problem.transpose_b));
  }
  return call + (layer.f32_accumulation ? "; GGML_PREC_F32" : "");
}

}  // namespace gpuvet::conformance
