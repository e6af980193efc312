#pragma once

#include "reference/layer/layer_pattern.h"
#include "reference/layer/layer_source.h"

namespace gpuvet {

/// Small integer weights, and sparse activations of one magnitude in each column. Each round moves
/// every column on to its next slice of k. See docs/reference/layer-checks.md.
class ExactSource : public LayerSource {
 public:
  ExactSource(const LayerPattern& pattern, std::uint64_t seed);

  /// How many rounds it takes until each matrix that is used has met every slice.
  static int rounds(const LayerPattern& pattern);

  std::span<const std::byte> packed_rows() const override { return rows_; }
  std::vector<float> columns(int round) const override;
  std::vector<double> tolerances(std::span<const float> column,
                                 std::span<const ProductSums> sums) const override;

 private:
  std::uint64_t seed_;
  std::vector<int> order_;                  // The positions along k, slice by slice.
  std::vector<std::int64_t> first_slices_;  // Each column's slice in round 0.
  std::vector<float> row_units_;
  std::vector<std::byte> rows_;
};

}  // namespace gpuvet
