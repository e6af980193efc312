#include "conformance/layer/layer_suite.h"

#include <fmt/format.h>

#include "conformance/harness/case_selection.h"
#include "conformance/harness/harness.h"
#include "conformance/layer/run_layers.h"
#include "conformance/layer/test_case/layer_topics.h"

namespace gpuvet::conformance {
namespace {

/// With strided activations and over 8 tokens, ggml first converts the weights to f16.
bool converts_k_weights(const LayerTestCase& test) {
  const GemmProblem& p = test.problem;
  return (p.dtype == DType::q4_k || p.dtype == DType::q5_k) && p.shape.n > 8 &&
         !is_transposed(p.transpose_b) && p.b.ld > p.shape.k;
}

/// lavapipe takes minutes to compile that conversion, and ggml's large tile for each weight type.
/// ggml chooses that tile if m and n are both above 64.
std::vector<LayerTestCase> without_slow_shaders(std::vector<LayerTestCase> tests) {
  std::erase_if(tests, converts_k_weights);
  constexpr std::int64_t medium_tile = 64;
  for (LayerTestCase& test : tests) {
    if (std::min(test.problem.shape.m, test.problem.shape.n) > medium_tile) {
      test.problem.shape.m = medium_tile;
      test.problem = with_storage(test.problem);
    }
  }
  return tests;
}

}  // namespace

void add_layer_cases(Tier tier) {
  for (const LayerTopic& topic : layer_topics(tier)) {
    for (const WeightFormat& format : weight_formats) {
      register_case(fmt::format("{}.{}/{}", layer_suite, topic.name, name_of(format.dtype)), [=] {
        label_case(format.dtype);
        const bool spares_compiler =
            tier == Tier::quick && format.dtype != DType::f32_weights &&
            session.worker->is_software_vulkan(session.device_stack->device);
        const std::vector<LayerTestCase> tests = topic.tests(format.dtype);
        run_layers(spares_compiler ? without_slow_shaders(tests) : tests);
      });
    }
  }
}

}  // namespace gpuvet::conformance
