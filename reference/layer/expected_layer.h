#pragma once

#include "reference/layer/layer_pattern.h"
#include "reference/layer/layer_source.h"
#include "reference/layer/layer_test_data.h"

namespace gpuvet {

/// The product of each distinct row with each distinct column, which is every element of the
/// output.
class ExpectedLayer {
 public:
  /// `rows` is the source's rows, decoded, and `columns` is its columns in some round.
  ExpectedLayer(const LayerPattern& pattern, const LayerSource& source, std::span<const float> rows,
                std::span<const float> columns);

  LayerCheck check(std::span<const float> output) const;

 private:
  struct Element {
    double value;
    double tolerance;
    double inverse_magnitudes;

    bool admits(float got) const { return std::abs(got - value) <= tolerance; }
  };
  struct Errors;

  /// The elements of an output column's first distinct_rows() rows, after which they repeat.
  const Element* period_of(const LayerPattern::Source& source) const;
  Errors compare_column(std::int64_t column, std::span<const float> got) const;
  std::string describe(std::span<const float> output, std::int64_t wrong) const;

  LayerPattern pattern_;
  /// Each column is stored twice over, so that a period is contiguous wherever it starts.
  std::vector<Element> elements_;
};

}  // namespace gpuvet
