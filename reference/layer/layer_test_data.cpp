#include "reference/layer/layer_test_data.h"

#include "reference/layer/block_layout.h"
#include "reference/layer/exact_source.h"
#include "reference/layer/expected_layer.h"
#include "reference/layer/real_source.h"

namespace gpuvet {
namespace {

std::unique_ptr<const LayerSource> make_layer_source(const LayerPattern& pattern,
                                                     LayerValues values, std::uint64_t seed) {
  if (values == LayerValues::exact) {
    return std::make_unique<ExactSource>(pattern, seed);
  }
  return std::make_unique<RealSource>(pattern, seed);
}

}  // namespace

/// What all the rounds share.
struct LayerTestData::Weights {
  Weights(const GemmProblem& problem, LayerValues values, std::uint64_t seed)
      : pattern(problem, seed),
        source(make_layer_source(pattern, values, seed)),
        rows(decode_weights(problem.dtype, source->packed_rows())) {}

  LayerPattern pattern;
  std::unique_ptr<const LayerSource> source;
  std::vector<float> rows;
};

int exact_rounds(const GemmProblem& problem) {
  return ExactSource::rounds(LayerPattern(problem, 0));
}

LayerTestData::LayerTestData(const GemmProblem& problem, LayerValues values, std::uint64_t seed,
                             int round)
    : weights_(std::make_shared<Weights>(problem, values, seed)) {
  inputs_.weights = weights_->pattern.lay_out_weights(weights_->source->packed_rows());
  inputs_.expert_ids = weights_->pattern.expert_ids();
  set_round(round);
}

void LayerTestData::set_round(int round) {
  const auto& [pattern, source, rows] = *weights_;
  const std::vector<float> columns = source->columns(round);
  inputs_.activations = pattern.lay_out_activations(columns);
  expected_ = std::make_shared<ExpectedLayer>(pattern, *source, rows, columns);
}

LayerCheck LayerTestData::check(std::span<const float> output) const {
  return expected_->check(output);
}

}  // namespace gpuvet
