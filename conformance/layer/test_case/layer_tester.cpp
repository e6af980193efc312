#include "conformance/layer/test_case/layer_tester.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "conformance/gemm/test_case/gemm_tester.h"
#include "conformance/layer/test_case/ggml_call.h"
#include "core/hash.h"
#include "core/text/text.h"

namespace gpuvet::conformance {
namespace {

/// ggml's CUDA backend runs a graph directly at first, then captures it, and then replays it.
constexpr int repeated_calls = 3;

/// The largest normalised mean squared error that ggml's test-backend-ops accepts.
constexpr double ggml_nmse_limit = 5e-4;

double host_bytes_to_check(const GemmProblem& problem) {
  // The weights are in the inputs, in a CPU backend's buffer, and in a staging copy. The reference
  // has wider copies of the activations, and a value and a bound for each output.
  const auto weights = weight_format_of(problem.dtype).bytes_of(problem.view_a().extent());
  return 3 * static_cast<double>(weights) + 32 * static_cast<double>(problem.view_b().extent()) +
         32 * static_cast<double>(problem.view_d().extent());
}

}  // namespace

std::optional<Failure> LayerTester::run(const LayerTestCase& test) {
  if (const double bytes = host_bytes_to_check(test.problem); bytes > small_allocation_bytes) {
    require_host_memory(test.problem.shape, bytes * jobs_);
  }
  std::optional<Failure> failure;
  try {
    failure = run_calls(test);
  } catch (const VendorError& error) {
    failure = failure_of(error);
  }
  if (failure) {
    failure->message += "\nggml's call: " + describe_ggml_call(test.problem);
  }
  return failure;
}

std::optional<Failure> LayerTester::run_calls(const LayerTestCase& test) {
  before_call_(test.problem);
  const std::unique_ptr<Layer> layer = create_(test.problem);
  const int rounds = rounds_of(test);
  const std::uint64_t seed = hash(id_of(test), seed_);
  const int repeats = test.is_repeated ? repeated_calls : 1;
  int calls = 0;
  for (int input_set = 0; input_set < repeats; ++input_set) {
    LayerTestData data(test.problem, test.values, seed + input_set);
    for (int round = 0; round < rounds; ++round) {
      before_call_(test.problem);
      if (round == 0) {
        layer->upload(data.inputs());
      } else {
        data.set_round(round);
        layer->upload_activations(data.inputs().activations);
      }
      for (int repeat = 0; repeat < repeats; ++repeat) {
        ++calls;
        if (std::optional<Failure> failure = check_call(*layer, test, data)) {
          failure->message += calls > 1 ? fmt::format("\nin call {} of the layer", calls) : "";
          failure->weights_buffer = layer->weights_buffer();
          return failure;
        }
      }
    }
  }
  return std::nullopt;
}

std::optional<Failure> LayerTester::check_call(Layer& layer, const LayerTestCase& test,
                                               const LayerTestData& data) {
  layer.poison_outputs();
  layer.enqueue(0);
  const std::vector<float> output = layer.download(0);
  if (!layer.has_intact_guards()) {
    return Failure{finding_class::memory, "a write outside the output",
                   "the call changed the memory just before or after its output"};
  }
  const LayerCheck check = data.check(output);
  if (check.defect) {
    return Failure{
        finding_class::wrong_result, "wrong values",
        fmt::format("{}\nnormalised mean squared error {:.2g}; ggml's own test allows {}",
                    *check.defect, check.normalised_mse, ggml_nmse_limit)};
  }
  if (test.values == LayerValues::reals) {
    double& worst = worst_error_by_n_[test.problem.shape.n];
    worst = std::max(worst, check.worst_error);
  }
  return std::nullopt;
}

std::string LayerTester::describe_precision() const {
  constexpr double f32_rounding = 0x1p-24;  // The output can show no more.
  std::vector<std::string> parts;
  parts.reserve(worst_error_by_n_.size());
  for (const auto& [n, error] : worst_error_by_n_) {
    parts.push_back(
        fmt::format("{:.1f} bits at n = {}", -std::log2(std::max(error, f32_rounding)), n));
  }
  return join(parts, ", ");
}

}  // namespace gpuvet::conformance
