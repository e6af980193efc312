#pragma once

#include "reference/layer/layer_pattern.h"
#include "reference/layer/layer_source.h"

namespace gpuvet {

/// Dense, bell-shaped weights and activations, with a statistical bound that allows for the least
/// precise of ggml's paths. docs/reference/layer-checks.md derives it.
class RealSource : public LayerSource {
 public:
  RealSource(const LayerPattern& pattern, std::uint64_t seed);

  std::span<const std::byte> packed_rows() const override { return rows_; }
  std::vector<float> columns(int round) const override;
  std::vector<double> tolerances(std::span<const float> column,
                                 std::span<const ProductSums> sums) const override;

 private:
  std::uint64_t seed_;
  WeightFormat format_;
  std::int64_t k_;
  std::int64_t column_count_;
  std::vector<std::byte> rows_;
  /// For each quantised block, the norm of the factors that multiply the activations' errors.
  std::vector<float> gains_;
};

}  // namespace gpuvet
