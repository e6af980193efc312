#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "core/immovable.h"

namespace gpuvet {

/// The products of one row of weights and one column of activations, added up in double.
struct ProductSums {
  double value = 0;
  double magnitudes = 0;
  double squares = 0;
};

/// One kind of values for a layer: the distinct rows and columns of a LayerPattern, and how far
/// their products may be from the truth. Both are stored back to back, with k elements each.
class LayerSource : Immovable {
 public:
  virtual ~LayerSource() = default;

  virtual std::span<const std::byte> packed_rows() const = 0;
  virtual std::vector<float> columns(int round) const = 0;

  /// The tolerance of each row's product with `column`, given the sums for each row.
  virtual std::vector<double> tolerances(std::span<const float> column,
                                         std::span<const ProductSums> sums) const = 0;
};

/// Multiplies each of the rows, which are as long as the column, by the column.
inline std::vector<ProductSums> sum_products(std::span<const float> rows,
                                             std::span<const float> column) {
  std::vector<std::pair<std::size_t, double>> non_zeros;
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (column[i] != 0) {
      non_zeros.emplace_back(i, column[i]);
    }
  }
  std::vector<ProductSums> all;
  for (std::size_t start = 0; start < rows.size(); start += column.size()) {
    const float* row = &rows[start];
    ProductSums sums;
    for (const auto& [index, activation] : non_zeros) {
      const double product = row[index] * activation;
      sums.value += product;
      sums.magnitudes += std::abs(product);
      sums.squares += product * product;
    }
    all.push_back(sums);
  }
  return all;
}

}  // namespace gpuvet
