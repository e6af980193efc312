#include "bench/layer/layer_choice.h"

#include <unordered_set>

#include "bench/workloads/shape_sets.h"
#include "core/lists.h"
#include "model/config/problem_variants.h"
#include "model/problem_id.h"

namespace gpuvet::bench {
namespace {

constexpr std::array default_weight_types{
    DType::f32_weights, DType::f16_weights, DType::bf16_weights, DType::q4_0, DType::q8_0,
    DType::q4_k,        DType::q5_k,        DType::q6_k,         DType::mxfp4};

/// Decoding, a small batch and a prompt, which ggml's backends give to different kernels. A CPU's
/// sizes allow for a build without SIMD, and for a Vulkan driver that does 1 GFLOP/s.
std::vector<Shape> default_layer_shapes(DeviceKind device) {
  if (device == DeviceKind::cpu) {
    return {{512, 1, 1024}, {256, 8, 512}, {128, 64, 256}};
  }
  return {{4096, 1, 14336}, {4096, 8, 4096}, {4096, 512, 4096}};
}

std::vector<GemmProblem> shapes_in(const std::vector<ShapeSet>& sets, DeviceKind device) {
  std::vector<GemmProblem> problems;
  for (const ShapeSet set : sets) {
    if (set == ShapeSet::by_device) {
      for (const Shape shape : default_layer_shapes(device)) {
        problems.push_back(with_storage({.shape = shape}));
      }
    }
    append_all(problems, problems_in(set));
  }
  return problems;
}

/// One value of --dtype, and the types that it means here.
struct TypeRequest {
  std::optional<DType> named;
  std::vector<DType> meant;
};

std::vector<TypeRequest> type_requests(const std::vector<std::string>& dtypes_as_typed) {
  if (dtypes_as_typed.empty()) {
    return {{.meant = {default_weight_types.begin(), default_weight_types.end()}}};
  }
  std::vector<TypeRequest> requests;
  for (const std::string& typed : dtypes_as_typed) {
    if (typed == "all") {
      std::ranges::transform(weight_formats, std::back_inserter(requests.emplace_back().meant),
                             &WeightFormat::dtype);
      continue;
    }
    for (const DType dtype : parse_dtypes(typed)) {
      requests.push_back({dtype, {as_weight_type(dtype)}});
    }
  }
  return requests;
}

/// Each shape in each of the request's types that can hold it. If `keeps_misfits`, a shape that
/// none can hold is returned as the GEMM that the flags would mean to any other target.
std::vector<GemmProblem> layers_for(const std::vector<GemmProblem>& shapes,
                                    const TypeRequest& request,
                                    std::optional<Arrangement> arrangement, bool keeps_misfits) {
  std::vector<GemmProblem> problems;
  std::vector<bool> fits(shapes.size());
  for (const DType dtype : request.meant) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      if (const auto layer = variant_if_valid(shapes[i], {dtype, arrangement})) {
        problems.push_back(*layer);
        fits[i] = true;
      }
    }
  }
  for (std::size_t i = 0; i < shapes.size() && keeps_misfits; ++i) {
    if (const auto gemm = variant_if_valid(shapes[i], {request.named, arrangement});
        gemm && !fits[i]) {
      problems.push_back(*gemm);
    }
  }
  return problems;
}

}  // namespace

std::vector<GemmProblem> select_layers(const RunConfig& config, DeviceKind device) {
  const GemmChoice choice = config.gemm_choice();
  std::unordered_set<std::string> rows;
  for (const WorkloadRow& row : config.workload.rows) {
    rows.insert(row.problem);
  }
  // `gpuvet` works out the variants of a file's rows too, and does so without knowing the target.
  std::vector<GemmProblem> as_written;
  std::vector<GemmProblem> shapes;
  for (const GemmProblem& problem : choice.problems) {
    const bool names_type = problem != with_storage({.shape = problem.shape});
    const bool is_exact =
        rows.contains(problem_id(problem)) || (names_type && choice.dtypes.empty());
    (is_exact ? as_written : shapes).push_back(problem);
  }
  if (choice.problems.empty()) {
    shapes = shapes_in(choice.sets, device);
  }

  std::vector<GemmProblem> problems;
  const bool is_any_layout = choice.arrangements.size() == parse_layouts("all").size();
  for (const TypeRequest& request : type_requests(config.dtypes_as_typed)) {
    for (const Variation& variation : variations_of({}, choice.arrangements)) {
      const bool is_required =
          !is_any_layout || variation.arrangement == Arrangement{.transpose_a = Transpose::yes};
      append_all(problems, layers_for(shapes, request, variation.arrangement, is_required));
    }
  }
  append_all(problems, variants_of(as_written, variations_of(choice.dtypes, choice.arrangements)));
  return valid_variants_of(problems, {Variation{}});  // Removes the duplicates.
}

}  // namespace gpuvet::bench
