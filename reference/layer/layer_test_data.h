#pragma once

#include <memory>
#include <span>

#include "model/gemm_problem.h"
#include "reference/wrong_elements.h"

namespace gpuvet {

class ExpectedLayer;

enum class LayerValues {
  exact,  // Every legal path computes the same output, so that any error shows.
  reals,  // Like a model's weights and activations. The output must be within a derived bound.
};

constexpr EnumNames<LayerValues, 2> names_of(LayerValues /*tag*/) {
  return {{{LayerValues::exact, "exact"}, {LayerValues::reals, "reals"}}};
}

/// Both figures are infinite if an element is not finite.
struct LayerCheck {
  Defect defect;
  /// The largest error of an element, as a fraction of the sum of its products' magnitudes.
  double worst_error = 0;
  /// The sum of the squared errors over the sum of the squared right values, as ggml's own test
  /// computes it.
  double normalised_mse = 0;
};

/// How many rounds of exact values it takes until every weight has counted in some output: about
/// k / (32 n). The weights of an expert that no token chooses never count.
int exact_rounds(const GemmProblem& problem);

/// A layer's inputs, and what its output must be. They depend only on the constructor's arguments.
class LayerTestData {
 public:
  /// Precondition: the problem is a valid layer. Only exact values have more than one round.
  LayerTestData(const GemmProblem& problem, LayerValues values, std::uint64_t seed, int round = 0);

  /// Changes only the activations, which is far cheaper than constructing the round's data.
  void set_round(int round);

  const LayerInputs& inputs() const { return inputs_; }

  /// `output` has the elements of view_d().
  LayerCheck check(std::span<const float> output) const;

 private:
  struct Weights;

  LayerInputs inputs_;
  std::shared_ptr<const Weights> weights_;
  std::shared_ptr<const ExpectedLayer> expected_;
};

}  // namespace gpuvet
